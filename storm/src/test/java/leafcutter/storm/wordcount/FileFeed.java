package leafcutter.storm.wordcount;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The benchmark's input. The file {@code released} says how many pages may be read, going round the corpus, and each
 * spout reads an equal part of them. It logs its acks in {@code acked-PART}, and goes on from there after a restart.
 */
public final class FileFeed implements WordCount.Feed {
    private final String folder;
    private final Queue<Long> replays = new ArrayDeque<>();
    private transient List<String> corpus;
    private transient Set<Long> ackedBefore;
    private transient Log acks;
    private int parts;
    private long next;
    private long released;

    public FileFeed(String folder) {
        this.folder = folder;
    }

    @Override
    public void open(int part, int parts) {
        this.parts = parts;
        next = part;
        corpus = Log.read(Path.of(folder, "corpus"));
        Path file = Path.of(folder, "acked-" + part);
        acks = new Log(file);
        ackedBefore = Log.read(file).stream().map(line -> Long.valueOf(line.split(" ")[0])).collect(Collectors.toSet());
    }

    @Override
    public WordCount.Page next() {
        Long page = replays.poll();
        if (page == null) {
            while (ackedBefore.contains(next)) next += parts;
            if (next >= released) released = Long.parseLong(Log.read(Path.of(folder, "released")).get(0));
            if (next >= released) return null;
            page = next;
            next += parts;
        }
        return new WordCount.Page(page, corpus.get((int) (page % corpus.size())));
    }

    @Override
    public void done(long page) {
        acks.append(page + " " + System.currentTimeMillis());
    }

    @Override
    public void failed(long page) {
        replays.add(page);
    }
}
