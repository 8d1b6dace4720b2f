package leafcutter.storm.wordcount;

import java.nio.file.Path;

/** The benchmark's output. A count is logged under its page before it is acked, so a replayed page counts once. */
public final class FileTally implements WordCount.Tally {
    private final String folder;
    private transient Log counts;

    public FileTally(String folder) {
        this.folder = folder;
    }

    @Override
    public void add(long page, String word, int count) {
        if (counts == null) counts = new Log(Path.of(folder, "counts"));
        counts.append(page + " " + word + " " + count);
    }
}
