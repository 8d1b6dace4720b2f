package leafcutter.storm;

/**
 * What a supervisor could give one topology.
 *
 * @param speed of its cores, over the average host's
 * @param free the share of each resource, with what the topology itself uses counted as free
 * @param memory what {@code free.memory} is a share of, in MB
 * @param network the speed of its link, in Mbit/s
 */
record Offer(double cores, double speed, AgentLoads.Free free, double memory, double network) {
    /** A saturated host or link still serves a newcomer. */
    static final double LEAST_SHARE = 0.05;
    /** Below this much free memory, a host starts to lose its file cache and to swap. */
    private static final double MEMORY_RESERVE = 0.1;
    private static final double MOST_RESERVE_MB = 2048;
    /** On a link that others leave less of, packets queue and are lost, however few the topology sends. */
    private static final double NETWORK_RESERVE = 0.2;

    double availableCores() {
        return cores * free.cpu();
    }

    /** In cores of the average host's speed. */
    double capacity() {
        return availableCores() * speed;
    }

    /** What is needed over what there is, of the scarcest resource. */
    double load(Need need) {
        double cpu = Math.max(need.cores() / capacity(), need.thread() / speed);
        double link = need.network() / (network * Math.max(free.network(), LEAST_SHARE));
        double memoryLeft = free.memory() * memory - need.memory();
        return Math.max(link, cpu / pace(free.network() / NETWORK_RESERVE))
                / pace(memoryLeft / Math.min(MEMORY_RESERVE * memory, MOST_RESERVE_MB));
    }

    /** Work is taken to slow down in proportion as a reserve is used up. */
    private static double pace(double reserveLeft) {
        return Math.min(Math.max(reserveLeft, LEAST_SHARE), 1);
    }
}
