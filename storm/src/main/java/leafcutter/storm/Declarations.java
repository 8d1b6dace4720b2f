package leafcutter.storm;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.storm.Config;
import org.apache.storm.Constants;
import org.apache.storm.generated.SharedMemory;
import org.apache.storm.scheduler.Cluster;
import org.apache.storm.scheduler.ExecutorDetails;
import org.apache.storm.scheduler.TopologyDetails;
import org.apache.storm.scheduler.resource.normalization.NormalizedResourceRequest;
import org.apache.storm.scheduler.resource.strategies.scheduling.ConstraintSolverConfig;
import org.apache.storm.utils.Utils;

/**
 * What a topology declares for Storm's resource-aware scheduler. Whatever limits a supervisor is expressed as a
 * resource, and the rest are rules for one worker.
 */
final class Declarations {
    static final String MEMORY = Constants.COMMON_TOTAL_MEMORY_RESOURCE_NAME;
    static final String CPU = Constants.COMMON_CPU_RESOURCE_NAME;
    static final double UNLIMITED = 1e12;
    /** The solver knows nothing of workers, so these two tell it how much a supervisor's slots can hold. */
    private static final String HEAP = "heap in its workers";
    private static final String SLOTS = "slots";
    private static final String EXECUTORS_OF = "executors of ";

    private static final Map<String, Object> DEFAULTS = Utils.readDefaultConfig();
    private static final Map<String, Double> DEFAULT_REQUEST = amounts(new NormalizedResourceRequest(DEFAULTS, null));
    private static final List<String> KEYS = List.of(
            Config.TOPOLOGY_PRIORITY, Config.TOPOLOGY_SCHEDULER_STRATEGY, Config.TOPOLOGY_WORKER_MAX_HEAP_SIZE_MB,
            Config.TOPOLOGY_RAS_CONSTRAINTS, Config.TOPOLOGY_SPREAD_COMPONENTS,
            Config.TOPOLOGY_RAS_ONE_EXECUTOR_PER_WORKER, Config.TOPOLOGY_RAS_ONE_COMPONENT_PER_WORKER,
            Config.TOPOLOGY_SCHEDULER_FAVORED_NODES, Config.TOPOLOGY_SCHEDULER_UNFAVORED_NODES,
            Config.TOPOLOGY_RAS_ACKER_EXECUTORS_PER_WORKER);
    /** These differ only in how they search. Any other strategy has rules of its own. */
    private static final String KNOWN_STRATEGY = "(org\\.apache|backtype)\\.storm\\.scheduler\\.resource\\.strategies"
            + "\\.scheduling\\.((Default|Generic)ResourceAwareStrategy(Old)?|ConstraintSolverStrategy)";

    private final TopologyDetails topology;
    private final boolean binding;
    private final double leastWorkerCpu;
    private final Optional<String> foreign;
    private final Map<String, Map<String, Double>> needsByComponent = new HashMap<>();
    private final Map<String, Set<String>> incompatible = new HashMap<>();
    private final Map<String, Integer> mostOnSupervisor = new HashMap<>();

    /** @param binding false if the topology is scheduled as the default scheduler would, but within memory */
    Declarations(TopologyDetails topology, boolean binding, Cluster cluster) {
        this.topology = topology;
        this.binding = binding;
        leastWorkerCpu = cluster.getMinWorkerCpu();
        foreign = binding ? read(cluster.getConf()) : Optional.empty();
        topology.getExecutorToComponent().forEach((executor, component) ->
                needsByComponent.computeIfAbsent(component, key -> readNeeds(executor)));
    }

    /** Storm gives every topology default declarations, so only one that differs from them has declared something. */
    static boolean areMadeBy(TopologyDetails topology) {
        Map<String, ?> shared = topology.getTopology().get_shared_memory();
        return (shared != null && !shared.isEmpty())
                || KEYS.stream().anyMatch(key -> differs(topology.getConf().get(key), DEFAULTS.get(key)))
                || topology.getExecutors().stream().map(topology::getTotalResources).distinct()
                        .anyMatch(request -> !amounts(request).equals(DEFAULT_REQUEST));
    }

    private static boolean differs(Object value, Object standard) {
        if (value instanceof Number one && standard instanceof Number other) {
            return one.doubleValue() != other.doubleValue();
        }
        return value != null && !value.equals(List.of()) && !value.equals(Map.of()) && !value.equals(standard);
    }

    /** Storm lists every resource that it has ever heard of, also those of which nothing is asked. */
    static Map<String, Double> amounts(NormalizedResourceRequest request) {
        Map<String, Double> amounts = request.getNormalizedResources().toNormalizedMap();
        amounts.put(MEMORY, request.getTotalMemoryMb());
        amounts.values().removeIf(amount -> amount == 0);
        return amounts;
    }

    private Optional<String> read(Map<String, Object> nimbusConf) {
        Object strategy = topology.getConf().get(Config.TOPOLOGY_SCHEDULER_STRATEGY);
        boolean isForbidden = nimbusConf.get(Config.NIMBUS_SCHEDULER_STRATEGY_CLASS_WHITELIST) instanceof List<?> allowed
                && !allowed.contains(strategy);
        if (strategy != null && (isForbidden || !strategy.toString().matches(KNOWN_STRATEGY))) {
            return Optional.of("its strategy is " + strategy);
        }
        if (topology.getConf().get(Config.TOPOLOGY_RAS_ACKER_EXECUTORS_PER_WORKER) instanceof Number n && n.intValue() > 1) {
            return Optional.of("it binds " + n + " ackers to each worker");
        }
        try {
            readConstraints();
            return Optional.empty();
        } catch (RuntimeException malformed) {
            return Optional.of("its " + Config.TOPOLOGY_RAS_CONSTRAINTS + " cannot be read");
        }
    }

    private void readConstraints() {
        Map<String, Object> conf = topology.getConf();
        if (conf.get(Config.TOPOLOGY_RAS_CONSTRAINTS) == null && conf.get(Config.TOPOLOGY_SPREAD_COMPONENTS) == null) {
            return;
        }
        Map<String, Object> own = new HashMap<>(conf);
        // Storm logs a warning when this is missing.
        own.putIfAbsent(Config.TOPOLOGY_RAS_CONSTRAINTS, Map.of());
        var constraints =
                new ConstraintSolverConfig(topology.getId(), own, Set.copyOf(topology.getExecutorToComponent().values()));
        incompatible.putAll(constraints.getIncompatibleComponentSets());
        mostOnSupervisor.putAll(constraints.getMaxNodeCoLocationCnts());
    }

    private Map<String, Double> readNeeds(ExecutorDetails executor) {
        Map<String, Double> needs = amounts(topology.getTotalResources(executor));
        if (!binding) {
            needs.keySet().retainAll(Set.of(MEMORY, CPU));
            return needs;
        }
        String component = topology.getComponentFromExecutor(executor);
        needs.put(HEAP, topology.getOnHeapMemoryRequirement(executor));
        if (is(Config.TOPOLOGY_RAS_ONE_EXECUTOR_PER_WORKER)) needs.put(SLOTS, 1.0);
        if (mostOnSupervisor.containsKey(component)) needs.put(EXECUTORS_OF + component, 1.0);
        return needs;
    }

    boolean binding() {
        return binding;
    }

    /** Why Leafcutter cannot stand in for the resource-aware scheduler here, if it cannot. */
    Optional<String> foreign() {
        return foreign;
    }

    List<?> hosts(String key) {
        return binding && topology.getConf().get(key) instanceof List<?> hosts ? hosts : List.of();
    }

    /** What the executors need, without the memory that they share. */
    Map<String, Double> needs(Collection<ExecutorDetails> executors) {
        Map<String, Double> sum = new TreeMap<>();
        for (ExecutorDetails executor : executors) {
            needsByComponent.getOrDefault(topology.getComponentFromExecutor(executor), Map.of())
                    .forEach((resource, amount) -> sum.merge(resource, amount, Double::sum));
        }
        return sum;
    }

    /** What these workers take from the supervisor that they share, as Storm adds it up. */
    Map<String, Double> needsOfWorkers(Collection<Worker> workers) {
        Map<String, Double> sum = new TreeMap<>();
        List<ExecutorDetails> all = new ArrayList<>();
        for (Worker worker : workers) {
            Map<String, Double> needs = needs(worker.executors());
            needs.merge(CPU, leastWorkerCpu, Math::max);
            for (SharedMemory shared : topology.getSharedMemoryRequests(worker.executors())) {
                needs.merge(MEMORY, shared.get_on_heap() + shared.get_off_heap_worker(), Double::sum);
            }
            needs.forEach((resource, amount) -> sum.merge(resource, amount, Double::sum));
            all.addAll(worker.executors());
        }
        topology.getSharedMemoryRequests(all).forEach(shared -> sum.merge(MEMORY, shared.get_off_heap_node(), Double::sum));
        return sum;
    }

    double sharedMemory() {
        return topology.getRequestedSharedOnHeap() + topology.getRequestedSharedOffHeap();
    }

    /** How much of a resource this topology may take in that room. */
    double limit(Room room, String resource) {
        if (resource.equals(HEAP)) return room.slots() * mostHeap();
        if (resource.equals(SLOTS)) return room.slots();
        if (resource.startsWith(EXECUTORS_OF)) return mostOnSupervisor.get(resource.substring(EXECUTORS_OF.length()));
        if (resource.equals(CPU) && !binding && !room.reserved()) return UNLIMITED;
        return room.resources().getOrDefault(resource, 0.0);
    }

    /** The rule that one worker with these executors would break. */
    Optional<String> brokenByWorker(Collection<ExecutorDetails> executors) {
        if (!binding) return Optional.empty();
        Set<String> components = executors.stream().map(topology::getComponentFromExecutor).collect(Collectors.toSet());
        if (executors.size() > 1 && is(Config.TOPOLOGY_RAS_ONE_EXECUTOR_PER_WORKER)) {
            return Optional.of(Config.TOPOLOGY_RAS_ONE_EXECUTOR_PER_WORKER);
        }
        if (components.size() > 1 && is(Config.TOPOLOGY_RAS_ONE_COMPONENT_PER_WORKER)) {
            return Optional.of(Config.TOPOLOGY_RAS_ONE_COMPONENT_PER_WORKER);
        }
        double sharedHeap =
                topology.getSharedMemoryRequests(executors).stream().mapToDouble(SharedMemory::get_on_heap).sum();
        if (Room.exceeds(needs(executors).getOrDefault(HEAP, 0.0) + sharedHeap, mostHeap())) {
            return Optional.of(Config.TOPOLOGY_WORKER_MAX_HEAP_SIZE_MB);
        }
        for (String one : components) {
            for (String other : incompatible.getOrDefault(one, Set.of())) {
                // A component that is incompatible with itself has one executor in a worker.
                long count = executors.stream().filter(e -> other.equals(topology.getComponentFromExecutor(e))).count();
                if (count > (one.equals(other) ? 1 : 0)) return Optional.of(one + " is incompatible with " + other);
            }
        }
        return Optional.empty();
    }

    /** No placement has fewer workers. */
    int leastWorkers(Collection<ExecutorDetails> executors) {
        if (!binding) return 1;
        if (is(Config.TOPOLOGY_RAS_ONE_EXECUTOR_PER_WORKER)) return executors.size();
        int forHeap = (int) Math.ceil(needs(executors).getOrDefault(HEAP, 0.0) / mostHeap());
        return Math.max(forHeap, is(Config.TOPOLOGY_RAS_ONE_COMPONENT_PER_WORKER) ? needsByComponent.size() : 1);
    }

    private double mostHeap() {
        return Objects.requireNonNullElse(topology.getTopologyWorkerMaxHeapSize(), UNLIMITED / 1000);
    }

    private boolean is(String key) {
        return Boolean.TRUE.equals(topology.getConf().get(key));
    }
}
