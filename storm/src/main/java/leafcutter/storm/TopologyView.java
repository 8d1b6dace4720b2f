package leafcutter.storm;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.storm.Config;
import org.apache.storm.generated.GlobalStreamId;
import org.apache.storm.scheduler.Cluster;
import org.apache.storm.scheduler.ExecutorDetails;
import org.apache.storm.scheduler.SupervisorDetails;
import org.apache.storm.scheduler.TopologyDetails;

/**
 * A topology as one scheduling round saw it, copied so that the background thread can read it.
 *
 * @param layout the workers that a plan replaces
 * @param pinned workers on a supervisor that it may not choose: Storm leaves them running, and so does every plan
 * @param rooms what each supervisor could give the workers of {@code layout}, after all other workers
 * @param workers how many workers a plan must have, unless its declarations call for another number
 */
record TopologyView(
        String id,
        String name,
        String algorithm,
        SortedMap<ExecutorDetails, Executor> executors,
        Wiring wiring,
        Declarations declared,
        Layout layout,
        Layout pinned,
        SortedMap<String, Room> rooms,
        int workers) {

    static final Comparator<ExecutorDetails> BY_TASK = Comparator.comparingInt(ExecutorDetails::getStartTask);

    /** @param idleCores what it spends on polling an empty queue */
    record Executor(String component, double idleCores) {}

    /**
     * @param vacant every supervisor's room after all workers, this topology's too
     * @param asked how many workers it is to have at least
     */
    static TopologyView of(
            TopologyDetails topology, Cluster cluster, Declarations declared, Map<String, Room> vacant, int asked,
            String algorithm) {
        SortedMap<ExecutorDetails, Executor> executors = new TreeMap<>(BY_TASK);
        Map<String, Executor> kinds = new HashMap<>();
        topology.getExecutorToComponent().forEach((executor, component) -> executors.put(executor,
                kinds.computeIfAbsent(component, key -> new Executor(component, Cost.idleCores(topology, component)))));
        Layout running = Layout.in(cluster, topology.getId());
        Set<String> inUse = running.supervisors();

        SortedMap<String, Room> rooms = new TreeMap<>();
        cluster.getSupervisors().values().stream().filter(eligible(cluster, declared)).forEach(supervisor -> {
            String id = supervisor.getId();
            Room room = inUse.contains(id) ? vacant.get(id).without(running.on(id), declared) : vacant.get(id);
            if (room.slots() > 0) rooms.put(id, room);
        });

        Layout layout = Layout.of(running.workers().stream().filter(w -> rooms.containsKey(w.supervisor())).toList());
        Layout pinned = Layout.of(running.missingFrom(layout));
        List<ExecutorDetails> movable = pinned.lacking(executors.keySet());
        int wanted = Math.max(asked - pinned.size(), Math.max(declared.leastWorkers(movable), 1));
        if (declared.binding()) wanted = Math.max(wanted, layout.size());
        return new TopologyView(
                topology.getId(),
                topology.getName(),
                String.valueOf(topology.getConf().getOrDefault(Settings.ALGORITHM, algorithm)),
                executors, Wiring.of(topology), declared, layout, pinned, rooms,
                Math.min(wanted, Math.min(slots(rooms), movable.size())));
    }

    /** The supervisors of its first choice. The resource-aware scheduler goes on to the others if these are full. */
    private static Predicate<SupervisorDetails> eligible(Cluster cluster, Declarations declared) {
        if (declared.foreign().isPresent()) return supervisor -> false;
        Predicate<SupervisorDetails> sound = supervisor -> !cluster.isBlackListed(supervisor.getId())
                && !(declared.binding() && cluster.getGreyListedSupervisors().contains(supervisor.getId()));
        List<?> favoured = declared.hosts(Config.TOPOLOGY_SCHEDULER_FAVORED_NODES);
        List<?> unfavoured = declared.hosts(Config.TOPOLOGY_SCHEDULER_UNFAVORED_NODES);
        Predicate<SupervisorDetails> isFavoured = sound.and(supervisor -> favoured.contains(supervisor.getHost()));
        return !favoured.isEmpty() && cluster.getSupervisors().values().stream().anyMatch(isFavoured)
                ? isFavoured
                : sound.and(supervisor -> !unfavoured.contains(supervisor.getHost()));
    }

    private static int slots(Map<String, Room> rooms) {
        return rooms.values().stream().mapToInt(Room::slots).sum();
    }

    /** New, rebalanced, or short of workers. The resource-aware scheduler does not count workers. */
    boolean needsPlacing() {
        return declared.binding() ? !running().lacking(executors.keySet()).isEmpty() : layout.size() < workers;
    }

    List<ExecutorDetails> movable() {
        return pinned.lacking(executors.keySet());
    }

    /** All its workers, pinned or not. */
    Layout running() {
        if (pinned.size() == 0) return layout;
        return Layout.of(Stream.concat(layout.workers().stream(), pinned.workers().stream()).toList());
    }

    String component(ExecutorDetails executor) {
        return executors.get(executor).component();
    }

    Map<String, Long> componentSizes() {
        return executors.values().stream().collect(groupingBy(Executor::component, counting()));
    }

    /** For each component, the streams that prefer the sender's worker and have enough executors to stay in it. */
    Map<String, List<GlobalStreamId>> localInputs() {
        Map<String, Long> sizes = componentSizes();
        int everyWorker = workers + pinned.size();
        Map<String, List<GlobalStreamId>> local = new HashMap<>();
        sizes.forEach((receiver, size) -> local.put(receiver, wiring.of(receiver).stream()
                .filter(Wiring.Input::local)
                .map(Wiring.Input::stream)
                .filter(stream -> Math.min(size, sizes.getOrDefault(stream.get_componentId(), 0L)) >= everyWorker)
                .toList()));
        return local;
    }

    double limit(String supervisor, String resource) {
        return Math.max(declared.limit(rooms.get(supervisor), resource), 0);
    }

    /** The resources of which these supervisors together have less than is needed. */
    List<String> shortOf(Map<String, Double> needs, Collection<String> supervisors) {
        return needs.keySet().stream()
                .filter(resource -> Room.exceeds(needs.get(resource),
                        supervisors.stream().mapToDouble(supervisor -> limit(supervisor, resource)).sum()))
                .toList();
    }

    /** Whether the plan runs every executor once, in the right number of workers, within all limits. */
    boolean admits(Layout plan) {
        List<ExecutorDetails> placed =
                plan.workers().stream().flatMap(worker -> worker.executors().stream()).sorted(BY_TASK).toList();
        return (declared.binding() || plan.size() == workers)
                && placed.equals(movable())
                && plan.supervisors().stream().allMatch(supervisor -> fits(supervisor, plan.on(supervisor)));
    }

    boolean fits(String supervisor, List<Worker> there) {
        Room room = rooms.get(supervisor);
        return room != null && there.size() <= room.slots() && broken(room, there).isEmpty();
    }

    /** A declaration that its running workers break, as they may when another scheduler has placed them. */
    Optional<String> broken(Map<String, Room> vacant) {
        if (!declared.binding()) return Optional.empty();
        Layout running = running();
        return running.supervisors().stream().sorted().filter(vacant::containsKey)
                .flatMap(id -> broken(vacant.get(id).without(running.on(id), declared), running.on(id)).stream())
                .findFirst();
    }

    private Optional<String> broken(Room room, List<Worker> there) {
        return Stream.concat(
                        there.stream().flatMap(worker -> declared.brokenByWorker(worker.executors()).stream()),
                        declared.needsOfWorkers(there).entrySet().stream()
                                .filter(need -> Room.exceeds(need.getValue(), declared.limit(room, need.getKey())))
                                .map(need -> "a supervisor's limit on " + need.getKey()))
                .findFirst();
    }

    /** @param supervisors none that it runs on */
    TopologyView without(Set<String> supervisors) {
        SortedMap<String, Room> left = new TreeMap<>(rooms);
        left.keySet().removeAll(supervisors);
        return new TopologyView(id, name, algorithm, executors, wiring, declared, layout, pinned, left, workers);
    }

    /** The view once another topology's first plan has taken its slots and resources. */
    TopologyView after(TopologyView other, Layout plan) {
        SortedMap<String, Room> left = new TreeMap<>(rooms);
        for (String supervisor : plan.supervisors()) {
            left.computeIfPresent(supervisor, (id, room) -> room.with(plan.on(id), other.declared));
        }
        left.values().removeIf(room -> room.slots() <= 0);
        return new TopologyView(
                id, name, algorithm, executors, wiring, declared, layout, pinned, left, Math.min(workers, slots(left)));
    }
}
