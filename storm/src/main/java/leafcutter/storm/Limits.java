package leafcutter.storm;

/** What keeps a misbehaving server or a huge topology from costing Nimbus its memory. */
final class Limits {
    static final int MAX_ANSWER_BYTES = 16 * 1024 * 1024;
    static final int MAX_NODE_PAGES = 200;
    /** Only the busiest pairs of executors are sent to the solver. */
    static final int MAX_TRAFFIC_PAIRS = 20_000;
    /** Topology names whose workload is remembered for their next submission. */
    static final int MAX_PROFILES = 200;
    /** Hosts whose learnt speed is kept while they are away. */
    static final int MAX_REMEMBERED_HOSTS = 20_000;
    static final int MAX_REASON_LENGTH = 300;

    private Limits() {}
}
