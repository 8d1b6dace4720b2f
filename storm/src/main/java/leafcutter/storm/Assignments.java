package leafcutter.storm;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.apache.storm.scheduler.Cluster;
import org.apache.storm.scheduler.SupervisorDetails;
import org.apache.storm.scheduler.WorkerSlot;

/** Leafcutter's changes to the cluster. Each is made on a copy, so one that fails half way changes nothing. */
final class Assignments {
    private Assignments() {}

    /** Stops and starts only the workers that differ. */
    static void apply(Cluster cluster, TopologyView view, Layout plan) {
        Cluster copy = new Cluster(cluster);
        Map<Worker, WorkerSlot> running = Layout.slotsOf(cluster, view.id());
        running.forEach((worker, slot) -> {
            if (!plan.workers().contains(worker) && !view.pinned().workers().contains(worker)) copy.freeSlot(slot);
        });
        for (Worker worker : plan.missingFrom(Layout.of(running.keySet()))) {
            SupervisorDetails supervisor = cluster.getSupervisorById(worker.supervisor());
            // A port that was free already lets the new worker start while the old one shuts down.
            WorkerSlot slot = copy.getAvailableSlots(supervisor).stream()
                    .min(Comparator.comparing(cluster::isSlotOccupied).thenComparing(WorkerSlot::getPort))
                    .orElseThrow();
            copy.assign(slot, view.id(), worker.executors());
        }
        cluster.updateFrom(copy);
    }

    /** The running workers, and each dead one that fits anywhere, on the supervisor with the most to spare. */
    static Layout revived(TopologyView view, List<Worker> dead, ToDoubleFunction<String> spareCores) {
        List<Worker> workers = new ArrayList<>(view.layout().workers());
        for (Worker worker : dead) {
            Layout now = Layout.of(workers);
            view.rooms().keySet().stream()
                    .map(supervisor -> new Worker(supervisor, worker.executors()))
                    .filter(moved -> view.fits(moved.supervisor(),
                            Stream.concat(now.on(moved.supervisor()).stream(), Stream.of(moved)).toList()))
                    .max(Comparator.comparingDouble(moved ->
                            spareCores.applyAsDouble(moved.supervisor()) / (1 + now.on(moved.supervisor()).size())))
                    .ifPresent(workers::add);
        }
        return Layout.of(workers);
    }
}
