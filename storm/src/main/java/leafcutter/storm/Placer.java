package leafcutter.storm;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.storm.scheduler.Cluster;
import org.apache.storm.scheduler.ExecutorDetails;
import org.apache.storm.scheduler.SupervisorDetails;
import org.apache.storm.scheduler.TopologyDetails;
import org.apache.storm.scheduler.WorkerSlot;
import org.apache.storm.utils.Time;

/** The part that runs in Nimbus's scheduling round: applies cached plans, revives dead workers, and falls back. */
final class Placer {
    private static final String WAITING = "Waiting for Leafcutter's plan.";
    private static final String NO_SLOT = "Waiting for a free slot.";
    private static final String RESERVED = "Waiting, as other topologies have reserved the supervisors with free slots.";
    private static final String IGNORED =
            " What it declares is ignored, as " + Settings.REPLACES + " is default.";

    private static final class History {
        Layout layout = Layout.EMPTY;
        List<WorkerSlot> slots = List.of();
        long changedAt = Time.nanoTime();
        /** Null unless it waits for a plan. */
        Long waitingSince;
        String origin = "Running where it was found.";
        /** Empty unless it lost its workers to another topology, and has none yet. */
        String eviction = "";
    }

    private final Settings settings;
    private final Planner planner;
    private final StormSchedulers storm;
    private final Map<String, History> histories = new HashMap<>();

    Placer(Settings settings, Planner planner, StormSchedulers storm) {
        this.settings = settings;
        this.planner = planner;
        this.storm = storm;
    }

    void schedule(Cluster cluster) {
        histories.keySet().retainAll(cluster.getTopologies().getAllIds());
        cluster.getTopologies().getAllIds().forEach(id -> histories.computeIfAbsent(id, key -> new History()));
        Views views = new Views(cluster, storm.binding(cluster), storm.allAreBound(), settings.algorithm());
        List<TopologyDetails> ordered = storm.inOrder(cluster, views.binding());
        for (TopologyDetails topology : ordered) place(topology, views, histories.get(topology.getId()));
        List<Round.Entry> entries = new ArrayList<>();
        for (TopologyDetails topology : ordered) entries.add(record(topology, views));
        planner.consider(new Round(cluster.getSupervisors().values().stream().map(Supervisor::of).toList(), entries));
    }

    private void place(TopologyDetails topology, Views views, History history) {
        String foreign = views.of(topology).declared().foreign().orElse(null);
        if (settings.adviseOnly()) leaveToStorm(topology, views, "as Leafcutter only advises");
        else if (foreign != null) leaveToStorm(topology, views, "because " + foreign);
        else if (hasDeadWorkers(topology, views.cluster(), history)) revive(topology, views, history);
        else followAdvice(topology, views, history);
    }

    /** A rebalance takes all its workers away, and so does their death. But then Nimbus withholds their ports. */
    private static boolean hasDeadWorkers(TopologyDetails topology, Cluster cluster, History history) {
        if (cluster.getAssignmentById(topology.getId()) != null) return cluster.needsSchedulingRas(topology);
        return !history.slots.isEmpty() && history.slots.stream().noneMatch(slot -> exists(slot, cluster));
    }

    private static boolean exists(WorkerSlot slot, Cluster cluster) {
        SupervisorDetails supervisor = cluster.getSupervisorById(slot.getNodeId());
        return supervisor != null && supervisor.getAllPorts().contains(slot.getPort());
    }

    private void followAdvice(TopologyDetails topology, Views views, History history) {
        TopologyView view = views.of(topology);
        Advice advice = planner.adviceOn(view);
        if (advice.appliesTo(view)) {
            Assignments.apply(views.cluster(), view, advice.plan());
            views.forget();
            placed(history, "Placed by Leafcutter (" + view.algorithm() + ").");
        } else if (!view.needsPlacing()) {
            history.waitingSince = null;
        } else if (view.declared().binding() && !Shortlist.couldHold(view)) {
            leaveToStorm(topology, views, "because what it declares is not free");
        } else if (advice.state() == Advice.State.FAILED) {
            leaveToStorm(topology, views, "because " + advice.note());
        } else if (history.waitingSince == null) {
            history.waitingSince = Time.nanoTime();
        } else if (since(history.waitingSince).compareTo(settings.firstPlanWait()) >= 0) {
            long seconds = settings.firstPlanWait().toSeconds();
            leaveToStorm(topology, views, "because Leafcutter gave no plan that fits within " + seconds + " s");
        }
    }

    /** Tuples are failing while executors have no worker, so this does not wait for a plan. */
    private void revive(TopologyDetails topology, Views views, History history) {
        TopologyView view = views.of(topology);
        Set<ExecutorDetails> homeless = Set.copyOf(views.cluster().getUnassignedExecutors(topology));
        List<Worker> dead = history.layout.workers().stream().filter(w -> homeless.containsAll(w.executors())).toList();
        Layout revived = Assignments.revived(view, dead, planner::spareCores);
        boolean whole = revived.lacking(view.movable()).isEmpty();
        // Under the resource-aware scheduler, a topology takes nothing unless it gets all that it lacks.
        if (whole || !view.declared().binding()) {
            Assignments.apply(views.cluster(), view, revived);
            views.forget();
        }
        if (!whole) leaveToStorm(topology, views, "because a lost worker could not be restarted as it was");
    }

    private void leaveToStorm(TopologyDetails topology, Views views, String reason) {
        Cluster cluster = views.cluster();
        boolean changes = StormSchedulers.hasWorkFor(cluster, topology, views.binding());
        List<String> running = !changes ? List.of() : histories.keySet().stream()
                .filter(id -> !cluster.getUsedSlotsByTopologyId(id).isEmpty())
                .toList();
        placed(histories.get(topology.getId()), storm.place(cluster, topology, views.binding(), reason));
        if (changes) views.forget();
        running.stream().filter(id -> cluster.getUsedSlotsByTopologyId(id).isEmpty()).forEach(id ->
                histories.get(id).eviction = "Evicted for " + topology.getName() + ", which ranks higher. ");
    }

    private static void placed(History history, String origin) {
        history.origin = origin;
        history.waitingSince = null;
    }

    private Round.Entry record(TopologyDetails topology, Views views) {
        History history = histories.get(topology.getId());
        TopologyView view = views.of(topology);
        Layout layout = view.running();
        if (!layout.equals(history.layout)) history.changedAt = Time.nanoTime();
        if (layout.size() > 0) history.eviction = "";
        history.layout = layout;
        history.slots = List.copyOf(views.cluster().getUsedSlotsByTopologyId(topology.getId()));

        boolean binding = view.declared().binding();
        boolean waits = layout.size() == 0 && (!binding || history.waitingSince != null);
        String awaited = history.waitingSince == null ? RESERVED : WAITING;
        String origin = history.eviction
                + (!waits ? history.origin : view.rooms().isEmpty() ? NO_SLOT : awaited)
                + views.broken(topology).map(rule -> " Its workers break a declaration: " + rule + ".").orElse("")
                + (!binding && Declarations.areMadeBy(topology) ? IGNORED : "");
        setStatus(views.cluster(), topology, planner.adviceOn(view).status(origin));
        return new Round.Entry(view, since(history.changedAt), origin);
    }

    private static Duration since(long nanoTime) {
        return Duration.ofNanos(Time.nanoTime() - nanoTime);
    }

    /** Storm logs every status that is set, so an unchanged one is not set again. */
    static void setStatus(Cluster cluster, TopologyDetails topology, String status) {
        if (!status.equals(cluster.getStatus(topology.getId()))) cluster.setStatus(topology, status);
    }
}
