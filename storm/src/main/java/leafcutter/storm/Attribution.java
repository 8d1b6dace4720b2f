package leafcutter.storm;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleBiFunction;
import org.apache.storm.scheduler.ExecutorDetails;

/**
 * Splits each host's measured load into the topologies' own work and the rest. Without this a topology would flee
 * from the load that it causes itself.
 *
 * <p>Where the agents see a topology's worker processes, what those use is shared out among their executors. An agent
 * in a container of its own or outside Linux sees none. Then executors' costs are scaled until they explain all the
 * load of some host, and what they leave unexplained on the other hosts is background load.
 */
final class Attribution {
    /** How far the scale may rise, with the same workers and no more tuples, before that is background load. */
    private static final double SLACK = 1.5;
    private static final double MORE_TUPLES = 1.25;
    /** The agents' averaged figures take this long to follow a change. */
    private static final int SETTLING_ROUNDS = 5;

    private List<Layout> layouts = List.of();
    private double fewestTuples;
    private long roundsUnchanged;
    private double lowestFactor;

    /** By topology id, for those that are measured. */
    Map<String, Map<ExecutorDetails, Need>> needs(Hosts hosts, Speeds speeds, List<Measurement> all) {
        Map<String, Map<ExecutorDetails, Need>> needs = new HashMap<>();
        Map<String, Map<ExecutorDetails, Cost>> costs = new HashMap<>();
        List<Measurement> measured = all.stream().filter(Measurement::isComplete).toList();
        measured.forEach(measurement -> costs.put(measurement.view().id(), measurement.costs(hosts, speeds)));
        List<Measurement> unwatched = measured.stream().filter(each -> !hosts.watch(each.view())).toList();
        Cost.Scale scale = scale(hosts, speeds, unwatched, costs);
        for (Measurement measurement : measured) {
            TopologyView view = measurement.view();
            Map<ExecutorDetails, Need> its = new HashMap<>();
            for (String supervisor : view.running().supervisors()) {
                Map<ExecutorDetails, Cost> there = new HashMap<>();
                view.running().executorsOn(supervisor).forEach(e -> there.put(e, costs.get(view.id()).get(e)));
                AgentLoads.Use use = hosts.use(view.id(), supervisor);
                if (use == null) there.forEach((executor, cost) -> its.put(executor, estimated(cost, scale)));
                else its.putAll(sharedOut(there, use, hosts.load(hosts.of(supervisor)), speeds.of(hosts.of(supervisor))));
            }
            needs.put(view.id(), its);
        }
        return needs;
    }

    private static Need estimated(Cost cost, Cost.Scale scale) {
        Cost real = cost.times(scale);
        return new Need(real.cores(), Math.min(cost.executing(), real.executing()), 0, 0);
    }

    private static Map<ExecutorDetails, Need> sharedOut(
            Map<ExecutorDetails, Cost> costs, AgentLoads.Use use, AgentLoads.Load host, double speed) {
        double whole = costs.values().stream().mapToDouble(Cost::cores).sum();
        // A process's counters include its files and its neighbours on the host, which the link never sees.
        double onLink = host.network() * (1 - host.free().network());
        double network = Double.isNaN(use.network()) ? 0 : Math.min(use.network(), onLink);
        double memory = use.memory() / costs.size();
        Map<ExecutorDetails, Need> needs = new HashMap<>();
        costs.forEach((executor, cost) -> {
            double share = cost.cores() / whole;
            double cores = share * use.cores() * speed;
            needs.put(executor, new Need(cores, Math.min(cost.executing(), cores), memory, share * network));
        });
        return needs;
    }

    private Cost.Scale scale(
            Hosts hosts, Speeds speeds, List<Measurement> measured, Map<String, Map<ExecutorDetails, Cost>> costs) {
        Map<String, Cost> byHost = new HashMap<>();
        for (Measurement measurement : measured) {
            measurement.view().running().supervisorByExecutor().forEach((executor, supervisor) ->
                    byHost.merge(hosts.of(supervisor), costs.get(measurement.view().id()).get(executor), Cost::plus));
        }
        Map<String, Double> used = new HashMap<>();
        byHost.keySet().stream().filter(host -> hosts.load(host) != null).forEach(host ->
                used.put(host, Math.max(hosts.load(host).usedCores() * speeds.of(host), Forecast.LEAST_CORES)));
        double working = least(byHost, used, Cost::working);
        double whole = least(byHost, used, (cost, cores) -> cores / cost.times(new Cost.Scale(1, working)).cores());
        double executing = capped(whole * working, measured);
        return new Cost.Scale(executing / working, executing);
    }

    /** The least factor that any host with an agent calls for, given its cost and the cores in use there. */
    private static double least(
            Map<String, Cost> costs, Map<String, Double> used, ToDoubleBiFunction<Cost, Double> factor) {
        return used.keySet().stream()
                .mapToDouble(host -> factor.applyAsDouble(costs.get(host), used.get(host)))
                .min()
                .orElse(1);
    }

    /** Lets a load be seen that arrives on all the hosts in use, as on the one host of a single worker. */
    private double capped(double factor, List<Measurement> measured) {
        List<Layout> now = measured.stream().map(measurement -> measurement.view().layout()).toList();
        double tuples = measured.stream().mapToDouble(Measurement::tuples).sum();
        boolean unchanged = now.equals(layouts) && tuples <= MORE_TUPLES * fewestTuples;
        layouts = now;
        fewestTuples = unchanged ? Math.min(fewestTuples, tuples) : tuples;
        roundsUnchanged = unchanged ? roundsUnchanged + 1 : 0;
        lowestFactor = roundsUnchanged > SETTLING_ROUNDS ? Math.min(lowestFactor, factor) : factor;
        return Math.min(factor, Math.max(1, SLACK * lowestFactor));
    }
}
