package leafcutter.storm;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.storm.scheduler.Cluster;
import org.apache.storm.scheduler.ExecutorDetails;
import org.apache.storm.scheduler.SchedulerAssignment;
import org.apache.storm.scheduler.WorkerSlot;

/** The workers of one topology, as they run or as they are planned. */
record Layout(Set<Worker> workers) {
    static final Layout EMPTY = new Layout(Set.of());

    static Layout of(Collection<Worker> workers) {
        return new Layout(Set.copyOf(workers));
    }

    static Map<Worker, WorkerSlot> slotsOf(Cluster cluster, String topologyId) {
        Map<Worker, WorkerSlot> slots = new HashMap<>();
        SchedulerAssignment assignment = cluster.getAssignmentById(topologyId);
        if (assignment == null) return slots;
        assignment.getSlotToExecutors()
                .forEach((slot, executors) -> slots.put(new Worker(slot.getNodeId(), Set.copyOf(executors)), slot));
        return slots;
    }

    static Layout in(Cluster cluster, String topologyId) {
        return of(slotsOf(cluster, topologyId).keySet());
    }

    int size() {
        return workers.size();
    }

    List<Worker> on(String supervisor) {
        return workers.stream().filter(worker -> worker.supervisor().equals(supervisor)).toList();
    }

    List<ExecutorDetails> executorsOn(String supervisor) {
        return on(supervisor).stream().flatMap(worker -> worker.executors().stream()).toList();
    }

    /** Those of the executors that none of its workers runs. */
    List<ExecutorDetails> lacking(Collection<ExecutorDetails> executors) {
        Map<ExecutorDetails, String> placed = supervisorByExecutor();
        return executors.stream().filter(executor -> !placed.containsKey(executor)).toList();
    }

    Set<String> supervisors() {
        return workers.stream().map(Worker::supervisor).collect(Collectors.toSet());
    }

    Map<ExecutorDetails, String> supervisorByExecutor() {
        Map<ExecutorDetails, String> places = new HashMap<>();
        workers.forEach(worker -> worker.executors().forEach(executor -> places.put(executor, worker.supervisor())));
        return places;
    }

    /** The workers that stop when the other layout replaces this one. */
    List<Worker> missingFrom(Layout other) {
        return workers.stream().filter(worker -> !other.workers.contains(worker)).toList();
    }
}
