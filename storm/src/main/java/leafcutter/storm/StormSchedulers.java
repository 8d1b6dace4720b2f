package leafcutter.storm;

import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.storm.DaemonConfig;
import org.apache.storm.metric.StormMetricsRegistry;
import org.apache.storm.scheduler.Cluster;
import org.apache.storm.scheduler.DefaultScheduler;
import org.apache.storm.scheduler.EvenScheduler;
import org.apache.storm.scheduler.Topologies;
import org.apache.storm.scheduler.TopologyDetails;
import org.apache.storm.scheduler.resource.ResourceAwareScheduler;
import org.apache.storm.scheduler.resource.User;
import org.apache.storm.scheduler.resource.strategies.priority.ISchedulingPriorityStrategy;
import org.apache.storm.utils.ReflectionUtils;

/** Storm's own two schedulers. They say which topology comes first, and place what Leafcutter does not. */
final class StormSchedulers implements AutoCloseable {
    private final ResourceAwareScheduler resourceAware = new ResourceAwareScheduler();
    private final ISchedulingPriorityStrategy priorities;
    /** Read here, because it must also hold when another setting is wrong. */
    private final Object replaces;

    StormSchedulers(Map<String, Object> conf, StormMetricsRegistry metrics) {
        resourceAware.prepare(conf, metrics);
        String strategy = (String) conf.get(DaemonConfig.RESOURCE_AWARE_SCHEDULER_PRIORITY_STRATEGY);
        priorities = ReflectionUtils.newInstance(strategy);
        replaces = conf.get(Settings.REPLACES);
    }

    Map<String, Map<String, Double>> guarantees() {
        return resourceAware.config();
    }

    /** Whether the cluster is known to have been the resource-aware scheduler's. */
    boolean allAreBound() {
        return "resource-aware".equals(replaces) || (!"default".equals(replaces) && !guarantees().isEmpty());
    }

    /** The ids of the topologies whose declarations bind. */
    Set<String> binding(Cluster cluster) {
        // The resource-aware scheduler reloads the users' guarantees only as it schedules.
        Topologies none = new Topologies();
        resourceAware.schedule(none, new Cluster(
                cluster.getINimbus(), cluster.getResourceMetrics(), Map.of(), Map.of(), none, cluster.getConf()));
        boolean all = allAreBound();
        return cluster.getTopologies().getTopologies().stream()
                .filter(topology -> all || (!"default".equals(replaces) && Declarations.areMadeBy(topology)))
                .map(TopologyDetails::getId)
                .collect(Collectors.toSet());
    }

    /** By guarantees and priorities if any declarations bind, and otherwise the oldest first. */
    List<TopologyDetails> inOrder(Cluster cluster, Set<String> binding) {
        Set<TopologyDetails> ordered = new LinkedHashSet<>();
        if (!binding.isEmpty()) {
            Map<String, User> users = new HashMap<>();
            for (TopologyDetails topology : cluster.getTopologies()) {
                String owner = topology.getTopologySubmitter();
                if (owner != null) users.computeIfAbsent(owner, name -> new User(name, guarantees().get(name)));
            }
            ordered.addAll(priorities.getOrderedTopologies(cluster, users));
        }
        cluster.getTopologies().getTopologies().stream()
                .sorted(Comparator.comparingInt(TopologyDetails::getLaunchTime).thenComparing(TopologyDetails::getId))
                .forEach(ordered::add);
        return List.copyOf(ordered);
    }

    /** The resource-aware scheduler does not count workers. */
    static boolean hasWorkFor(Cluster cluster, TopologyDetails topology, Set<String> binding) {
        return binding.contains(topology.getId()) ? cluster.needsSchedulingRas(topology) : cluster.needsScheduling(topology);
    }

    /** Places what this one topology lacks, as Storm would, and returns the status that says so. */
    String place(Cluster cluster, TopologyDetails topology, Set<String> binding, String reason) {
        boolean hasWork = hasWorkFor(cluster, topology, binding);
        if (!binding.contains(topology.getId())) {
            if (hasWork) placeEvenly(cluster, topology, binding);
            return "Placed by Storm's even scheduling, " + reason + ".";
        }
        String refusal = hasWork ? placeByResources(cluster, topology) : "";
        return "Left to Storm's resource-aware scheduler, " + reason + "." + refusal;
    }

    /** It evicts topologies of a lower rank if it must, but only when that lets this one run. */
    private String placeByResources(Cluster cluster, TopologyDetails topology) {
        Cluster copy = new Cluster(cluster) {
            @Override
            public boolean needsSchedulingRas(TopologyDetails any) {
                return any.equals(topology) && super.needsSchedulingRas(any);
            }
        };
        resourceAware.schedule(cluster.getTopologies(), copy);
        cluster.setAssignments(copy.getAssignments(), false);
        return cluster.needsSchedulingRas(topology) ? " It says: " + copy.getStatus(topology.getId()) : "";
    }

    /** Even scheduling knows no capacity, so it is kept off the hosts where it would take what others have reserved. */
    private static void placeEvenly(Cluster cluster, TopologyDetails topology, Set<String> binding) {
        Set<String> barred = new LinkedHashSet<>();
        Set<Worker> running = Layout.in(cluster, topology.getId()).workers();
        while (true) {
            Cluster copy = dealOut(cluster, topology, barred);
            Map<String, Room> rooms = Room.in(copy, binding);
            List<String> overbooked = Layout.in(copy, topology.getId()).workers().stream()
                    .filter(worker -> !running.contains(worker))
                    .map(Worker::supervisor)
                    .filter(supervisor -> rooms.get(supervisor).reserved() && rooms.get(supervisor).isOverbooked())
                    .map(cluster::getHost)
                    .toList();
            if (barred.addAll(overbooked)) continue;
            cluster.setAssignments(copy.getAssignments(), false);
            return;
        }
    }

    private static Cluster dealOut(Cluster cluster, TopologyDetails topology, Set<String> barredHosts) {
        Cluster copy = new Cluster(cluster) {
            @Override
            public List<TopologyDetails> needsSchedulingTopologies() {
                return needsScheduling(topology) ? List.of(topology) : List.of();
            }
        };
        barredHosts.forEach(copy::blacklistHost);
        Topologies alone = new Topologies(topology);
        // The default scheduler restarts workers of uneven size, so it gets only what the even one leaves undone.
        // The even one fails on a topology that has more workers than it asks for.
        if (copy.getAssignedNumWorkers(topology) < topology.getNumWorkers()) {
            EvenScheduler.scheduleTopologiesEvenly(alone, copy);
        }
        DefaultScheduler.defaultSchedule(alone, copy);
        return copy;
    }

    @Override
    public void close() {
        resourceAware.cleanup();
    }
}
