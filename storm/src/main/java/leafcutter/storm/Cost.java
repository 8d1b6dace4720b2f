package leafcutter.storm;

import java.util.HashMap;
import java.util.Map;
import org.apache.storm.policy.WaitStrategyPark;
import org.apache.storm.scheduler.ExecutorDetails;
import org.apache.storm.scheduler.TopologyDetails;

/**
 * What Storm's figures say of an executor's work, in cores.
 *
 * @param handling Storm's own polling, queueing and sending, which it does not time
 * @param executing the time spent in {@code execute}, which includes waiting for a core or for I/O
 */
record Cost(double handling, double executing) {
    // As measured by bench/storm/costs.ts.
    private static final double SECONDS_PER_WAKING = 23e-6;
    private static final double SECONDS_PER_TUPLE = 0.95e-6;
    /** For a tuple that goes to another worker, at both ends together. */
    static final double SECONDS_PER_CROSSING = 1.8e-6;
    /** The costs above are one machine's, so they may not crowd out what Storm has timed. */
    private static final double MOST_HANDLING = 0.75;

    /** What each part is multiplied by to give the cores that it really takes. */
    record Scale(double handling, double executing) {}

    /** An idle executor wakes as often as its wait strategy says. */
    static double idleCores(TopologyDetails topology, String component) {
        boolean isSpout = topology.getTopology().get_spouts().containsKey(component);
        String prefix = isSpout ? "topology.spout.wait." : "topology.bolt.wait.";
        boolean parks = WaitStrategyPark.class.getName().equals(topology.getConf().get(prefix + "strategy"));
        Object pause = topology.getConf().get(prefix + (parks ? "park.microsec" : "progressive.level3.sleep.millis"));
        double seconds = pause instanceof Number number ? number.doubleValue() * (parks ? 1e-6 : 1e-3) : 1e-3;
        return Math.min(SECONDS_PER_WAKING / seconds, 1);
    }

    static Map<ExecutorDetails, Cost> of(
            TopologyView view, Map<ExecutorDetails, Meter.Rates> rates, Map<ExecutorDetails, Talk> talk) {
        Map<ExecutorDetails, Double> crossings = crossings(view, talk);
        Map<ExecutorDetails, Cost> costs = new HashMap<>();
        rates.forEach((executor, its) -> {
            double polling = Math.max(view.executors().get(executor).idleCores(), SECONDS_PER_TUPLE * its.tuples());
            double crossing = SECONDS_PER_CROSSING / 2 * crossings.getOrDefault(executor, 0.0);
            costs.put(executor, new Cost(polling + crossing, its.busy()));
        });
        return costs;
    }

    /** Tuples a second between each executor and those in other workers. */
    private static Map<ExecutorDetails, Double> crossings(TopologyView view, Map<ExecutorDetails, Talk> talk) {
        Talk all = Talk.sum(talk.values());
        Map<ExecutorDetails, Double> crossings = new HashMap<>();
        for (Worker worker : view.running().workers()) {
            Talk inside = Talk.sum(worker.executors().stream().map(talk::get).toList());
            worker.executors().forEach(e -> crossings.put(e, talk.get(e).with(all) - talk.get(e).with(inside)));
        }
        return crossings;
    }

    /** The share of the time in {@code execute} that can have been work, if this many cores were used in all. */
    double working(double usedCores) {
        return executing == 0 ? 1 : Math.min((usedCores - Math.min(handling, MOST_HANDLING * usedCores)) / executing, 1);
    }

    Cost plus(Cost other) {
        return new Cost(handling + other.handling, executing + other.executing);
    }

    Cost times(Scale scale) {
        return new Cost(handling * scale.handling(), executing * scale.executing());
    }

    double cores() {
        return handling + executing;
    }
}
