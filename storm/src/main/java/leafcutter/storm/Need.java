package leafcutter.storm;

/**
 * What some executors use.
 *
 * @param cores in cores of the average host's speed
 * @param thread the part of that which the busiest of them must have from one core
 * @param memory in MB
 * @param network in Mbit/s
 */
record Need(double cores, double thread, double memory, double network) {
    static final Need NONE = new Need(0, 0, 0, 0);

    Need plus(Need other) {
        return new Need(
                cores + other.cores, Math.max(thread, other.thread), memory + other.memory, network + other.network);
    }

    /** One of so many equal parts. */
    Need over(long parts) {
        return new Need(cores / parts, Math.min(thread, cores / parts), memory / parts, network / parts);
    }
}
