package leafcutter.storm;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.storm.scheduler.ExecutorDetails;

/**
 * One topology's figures in one round. It has no costs until all its executors have been measured.
 *
 * @param timings each executor's own figures, for comparing hosts
 */
record Measurement(
        TopologyView view, Meter.Reading reading, Map<ExecutorDetails, Talk> talk, Map<ExecutorDetails, Cost> timings) {
    /** A host with this much idle CPU lets no executor wait for a core. */
    private static final double UNHURRIED = 0.5;
    /** A worker is crowded if others use this share of its host, and its executors wait for longer than they work. */
    private static final double CROWDED = 0.2;

    static Measurement of(TopologyView view, Meter.Reading reading, Hosts hosts) {
        if (reading.rates().isEmpty()) return new Measurement(view, reading, Map.of(), Map.of());
        Map<ExecutorDetails, Talk> talk = Talk.of(view, reading.rates());
        Map<ExecutorDetails, Cost> timings = Cost.of(view, reading.rates(), talk);
        for (String supervisor : view.running().supervisors()) {
            AgentLoads.Use use = hosts.use(view.id(), supervisor);
            if (use == null) continue;
            List<ExecutorDetails> there = view.running().executorsOn(supervisor);
            double working = there.stream().map(timings::get).reduce(Cost::plus).orElseThrow().working(use.cores());
            there.forEach(executor -> timings.compute(executor, (key, cost) -> cost.times(new Cost.Scale(1, working))));
        }
        return new Measurement(view, reading, talk, timings);
    }

    boolean isComplete() {
        return !timings.isEmpty();
    }

    double tuples() {
        return reading.rates().values().stream().mapToDouble(Meter.Rates::tuples).sum();
    }

    /**
     * Waiting for a core must have been taken out of the time in {@code execute}, or there must be none. A crowded
     * worker gets so little that its JVM's own upkeep would pass for slow cores.
     */
    private boolean isTelling(Worker worker, Hosts hosts) {
        AgentLoads.Load load = hosts.load(hosts.of(worker.supervisor()));
        AgentLoads.Use use = hosts.use(view.id(), worker.supervisor());
        if (use == null) return load != null && load.free().cpu() >= UNHURRIED;
        double busy = worker.executors().stream().mapToDouble(executor -> reading.rates().get(executor).busy()).sum();
        return load.usedCores() - use.cores() < CROWDED * load.cores() || busy < 2 * use.cores();
    }

    List<Speeds.Sample> samples(Hosts hosts) {
        record Key(String component, String host) {}
        Map<Key, double[]> sums = new HashMap<>();
        if (!isComplete()) return List.of();
        for (Worker worker : view.running().workers()) {
            String host = hosts.of(worker.supervisor());
            if (!isTelling(worker, hosts)) continue;
            for (ExecutorDetails executor : worker.executors()) {
                double[] sum = sums.computeIfAbsent(new Key(view.component(executor), host), key -> new double[2]);
                sum[0] += timings.get(executor).executing();
                sum[1] += reading.rates().get(executor).tuplesIn();
            }
        }
        List<Speeds.Sample> samples = new ArrayList<>();
        sums.forEach((key, sum) ->
                samples.add(new Speeds.Sample(view.id() + " " + key.component(), key.host(), sum[0], sum[1])));
        return samples;
    }

    /** In cores of the average speed. Timings are noisy, so a component's executors get the same time for a tuple. */
    Map<ExecutorDetails, Cost> costs(Hosts hosts, Speeds speeds) {
        Map<String, Double> executing = new HashMap<>();
        Map<String, Double> tuples = new HashMap<>();
        view.running().supervisorByExecutor().forEach((executor, supervisor) -> {
            double cores = timings.get(executor).executing() * speeds.of(hosts.of(supervisor));
            executing.merge(view.component(executor), cores, Double::sum);
            tuples.merge(view.component(executor), reading.rates().get(executor).tuplesIn(), Double::sum);
        });
        Map<ExecutorDetails, Cost> costs = new HashMap<>();
        timings.forEach((executor, cost) -> {
            String component = view.component(executor);
            double own = reading.rates().get(executor).tuplesIn();
            double share = own == 0 ? 0 : own / tuples.get(component);
            costs.put(executor, new Cost(cost.handling(), share * executing.getOrDefault(component, 0.0)));
        });
        return costs;
    }
}
