package leafcutter.storm.wordcount;

import java.io.Serializable;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.storm.spout.SpoutOutputCollector;
import org.apache.storm.task.TopologyContext;
import org.apache.storm.topology.BasicOutputCollector;
import org.apache.storm.topology.OutputFieldsDeclarer;
import org.apache.storm.topology.TopologyBuilder;
import org.apache.storm.topology.base.BaseBasicBolt;
import org.apache.storm.topology.base.BaseRichSpout;
import org.apache.storm.tuple.Fields;
import org.apache.storm.tuple.Tuple;
import org.apache.storm.tuple.Values;

/** Spouts read pages, splitters count the words of a page, and counters add them up by word. Every tuple is acked. */
public final class WordCount {
    public record Page(long number, String text) {}

    /** One spout's part of the input. */
    public interface Feed extends Serializable {
        void open(int part, int parts);

        /** Null when there is nothing to read now. */
        Page next();

        void done(long page);

        void failed(long page);
    }

    public interface Tally extends Serializable {
        void add(long page, String word, int count);
    }

    /** Further work that a splitter does for each page. */
    public interface Effort extends Serializable {
        void spend();
    }

    private WordCount() {}

    public static TopologyBuilder build(Feed feed, Tally tally, int executorsEach) {
        return build(feed, () -> {}, tally, executorsEach);
    }

    public static TopologyBuilder build(Feed feed, Effort effort, Tally tally, int executorsEach) {
        TopologyBuilder builder = new TopologyBuilder();
        builder.setSpout("read", new Read(feed), executorsEach);
        builder.setBolt("split", new Split(effort), executorsEach).shuffleGrouping("read");
        builder.setBolt("count", new Count(tally), executorsEach).fieldsGrouping("split", new Fields("word"));
        return builder;
    }

    private static final class Read extends BaseRichSpout {
        private final Feed feed;
        private transient SpoutOutputCollector collector;

        Read(Feed feed) {
            this.feed = feed;
        }

        @Override
        public void open(Map<String, Object> conf, TopologyContext context, SpoutOutputCollector collector) {
            this.collector = collector;
            feed.open(context.getThisTaskIndex(), context.getComponentTasks(context.getThisComponentId()).size());
        }

        @Override
        public void nextTuple() {
            Page page = feed.next();
            if (page != null) collector.emit(new Values(page.number(), page.text()), page.number());
        }

        @Override
        public void ack(Object page) {
            feed.done((Long) page);
        }

        @Override
        public void fail(Object page) {
            feed.failed((Long) page);
        }

        @Override
        public void declareOutputFields(OutputFieldsDeclarer declarer) {
            declarer.declare(new Fields("page", "text"));
        }
    }

    private static final class Split extends BaseBasicBolt {
        private static final Pattern WORD = Pattern.compile("\\p{L}+");

        private final Effort effort;

        Split(Effort effort) {
            this.effort = effort;
        }

        @Override
        public void execute(Tuple page, BasicOutputCollector collector) {
            effort.spend();
            Map<String, Integer> counts = new HashMap<>();
            WORD.matcher(page.getString(1)).results()
                    .forEach(word -> counts.merge(word.group().toLowerCase(Locale.ROOT), 1, Integer::sum));
            counts.forEach((word, count) -> collector.emit(new Values(page.getLong(0), word, count)));
        }

        @Override
        public void declareOutputFields(OutputFieldsDeclarer declarer) {
            declarer.declare(new Fields("page", "word", "count"));
        }
    }

    private static final class Count extends BaseBasicBolt {
        private final Tally tally;

        Count(Tally tally) {
            this.tally = tally;
        }

        @Override
        public void execute(Tuple tuple, BasicOutputCollector collector) {
            tally.add(tuple.getLong(0), tuple.getString(1), tuple.getInteger(2));
        }

        @Override
        public void declareOutputFields(OutputFieldsDeclarer declarer) {}
    }
}
