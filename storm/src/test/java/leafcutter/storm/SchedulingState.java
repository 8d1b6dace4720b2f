package leafcutter.storm;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import leafcutter.storm.wordcount.WordCount;
import org.apache.storm.Config;
import org.apache.storm.daemon.nimbus.Nimbus;
import org.apache.storm.generated.StormTopology;
import org.apache.storm.metric.StormMetricsRegistry;
import org.apache.storm.scheduler.Cluster;
import org.apache.storm.scheduler.ExecutorDetails;
import org.apache.storm.scheduler.SchedulerAssignment;
import org.apache.storm.scheduler.SupervisorDetails;
import org.apache.storm.scheduler.Topologies;
import org.apache.storm.scheduler.TopologyDetails;
import org.apache.storm.scheduler.resource.normalization.ResourceMetrics;
import org.apache.storm.utils.Utils;

/** Storm's own scheduling state with no daemons, so that rounds take milliseconds. The solver is the real server. */
abstract class SchedulingState implements AutoCloseable {
    static final Map<String, Object> DEFAULTS = Utils.readDefaultConfig();
    private static final ResourceMetrics METRICS = new ResourceMetrics(new StormMetricsRegistry());

    final String name = UUID.randomUUID().toString();
    final Map<String, Object> conf = new HashMap<>(DEFAULTS);
    final Set<String> blacklist = new HashSet<>();
    final Map<String, SupervisorDetails> supervisors = new TreeMap<>();
    final Map<String, TopologyDetails> topologies = new TreeMap<>();

    private Map<String, SchedulerAssignment> assignments = new HashMap<>();
    private Map<String, String> statuses = Map.of();
    private StormSchedulers storm;
    private Planner planner;
    private Placer placer;

    SchedulingState(Path folder) throws IOException {
        conf.putAll(Server.settings(folder, name));
    }

    abstract Meter.Reading read(TopologyView view);

    abstract LeafcutterClient client(Settings settings);

    abstract Executor planningThread();

    void addSupervisors(int count, int slots, double memory) {
        for (int i = 0; i < count; i++) {
            addSupervisor(slots, Map.of(Config.SUPERVISOR_MEMORY_CAPACITY_MB, memory, Config.SUPERVISOR_CPU_CAPACITY,
                    400.0));
        }
    }

    String addSupervisor(int slots, Map<String, Double> capacity) {
        String id = "s" + supervisors.size();
        List<Integer> ports = IntStream.range(6700, 6700 + slots).boxed().toList();
        supervisors.put(id, new SupervisorDetails(id, Agents.host(id), null, ports, capacity));
        return id;
    }

    /** A WordCount whose shuffle does not prefer local executors, so that each can be placed by itself. */
    void submit(String id, int workers, int executorsEach) {
        submit(id, workers, executorsEach, Map.of());
    }

    void submit(String id, int workers, int executorsEach, Map<String, Object> own) {
        submit(id, workers, executorsEach, WordCount.build(null, null, executorsEach).createTopology(),
                Utils.merge(own, Map.of(Config.TOPOLOGY_DISABLE_LOADAWARE_MESSAGING, true)));
    }

    void submit(String id, int workers, int executorsEach, StormTopology topology, Map<String, Object> own) {
        List<String> components = new ArrayList<>(new TreeMap<>(topology.get_spouts()).keySet());
        components.addAll(new TreeMap<>(topology.get_bolts()).keySet());
        Map<ExecutorDetails, String> executors = new HashMap<>();
        for (int task = 0; task < components.size() * executorsEach; task++) {
            executors.put(new ExecutorDetails(task, task), components.get(task / executorsEach));
        }
        Map<String, Object> merged = Utils.merge(Utils.merge(DEFAULTS, own), Map.of(Config.TOPOLOGY_NAME, id));
        String owner = (String) own.getOrDefault(Config.TOPOLOGY_SUBMITTER_USER, "owner");
        topologies.put(id, new TopologyDetails(id, merged, topology, workers, executors, topologies.size(), owner));
    }

    void schedule(Cluster cluster) {
        if (placer == null) {
            Settings settings = Settings.read(conf);
            storm = new StormSchedulers(conf, new StormMetricsRegistry());
            planner = new Planner(settings, this::read, client(settings), planningThread());
            placer = new Placer(settings, planner, storm);
        }
        placer.schedule(cluster);
        keep(cluster);
    }

    void keep(Cluster cluster) {
        assignments = cluster.getAssignments();
        statuses = cluster.getStatusMap();
    }

    /** As Nimbus does it: the topology loses its assignment, and its slots are free. */
    void rebalance(String id, int workers, int executorsEach) {
        submit(id, workers, executorsEach);
        assignments.remove(id);
    }

    void kill(String id) {
        topologies.remove(id);
        assignments.remove(id);
    }

    SupervisorDetails loseSupervisor(String id) {
        Cluster cluster = state();
        SupervisorDetails lost = supervisors.remove(id);
        cluster.freeSlots(cluster.getAssignableSlots(lost));
        assignments = cluster.getAssignments();
        return lost;
    }

    Cluster state() {
        Cluster cluster = new Cluster(
                new Nimbus.StandaloneINimbus(), METRICS, supervisors, assignments, new Topologies(topologies), conf);
        blacklist.forEach(id -> cluster.blacklistHost(Agents.host(id)));
        cluster.setStatusMap(statuses);
        return cluster;
    }

    /** The topology as the planner would see it, running evenly or not at all. */
    TopologyView view(String id, boolean running, String algorithm) {
        Cluster cluster = state();
        try (StormSchedulers own = new StormSchedulers(conf, new StormMetricsRegistry())) {
            if (running) own.place(cluster, topologies.get(id), Set.of(), "");
        }
        return new Views(cluster, Set.of(), false, algorithm).of(topologies.get(id));
    }

    Layout layout(String id) {
        if (!assignments.containsKey(id)) return Layout.EMPTY;
        return Layout.of(assignments.get(id).getSlotToExecutors().entrySet().stream()
                .map(slot -> new Worker(slot.getKey().getNodeId(), Set.copyOf(slot.getValue())))
                .toList());
    }

    int executorsOn(String id, String supervisor) {
        return layout(id).executorsOn(supervisor).size();
    }

    String status(String id) {
        return statuses.getOrDefault(id, "");
    }

    @Override
    public String toString() {
        return statuses + " " + topologies.keySet().stream().map(this::layout).toList();
    }

    @Override
    public void close() {
        if (placer == null) return;
        planner.close();
        storm.close();
    }
}
