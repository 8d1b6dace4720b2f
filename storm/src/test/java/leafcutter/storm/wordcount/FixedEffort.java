package leafcutter.storm.wordcount;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;

/**
 * Spends a fixed CPU time on a page. A virtual core's speed varies with the host's other guests, but its time does
 * not. A file of the worker's supervisor says how many times slower that host's cores are to seem.
 */
public record FixedEffort(double milliseconds) implements WordCount.Effort {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

    @Override
    public void spend() {
        long start = THREADS.getCurrentThreadCpuTime();
        double slowdown = Double.parseDouble(Log.read(Path.of(System.getenv("BENCH_SLOWDOWN_FILE"))).get(0));
        while (THREADS.getCurrentThreadCpuTime() - start < 1e6 * milliseconds * slowdown) Thread.onSpinWait();
    }
}
