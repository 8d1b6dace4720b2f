package leafcutter.storm;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.storm.scheduler.Cluster;
import org.apache.storm.scheduler.SupervisorDetails;

/**
 * What is left of a supervisor's slots and declared capacity.
 *
 * @param reserved whether a topology runs there whose declarations bind, so that nobody may overbook it
 */
record Room(int slots, Map<String, Double> resources, boolean reserved) {
    static Room on(SupervisorDetails supervisor, Cluster cluster, boolean reserved) {
        Room whole = new Room(cluster.getAvailablePorts(supervisor).size(),
                supervisor.getTotalResources().toNormalizedMap(), reserved);
        return whole.changed(0, Declarations.amounts(cluster.getAllScheduledResourcesForNode(supervisor.getId())), -1);
    }

    /** @param binding the ids of the topologies whose declarations bind */
    static Map<String, Room> in(Cluster cluster, Collection<String> binding) {
        Set<String> reserved = new HashSet<>();
        binding.forEach(id -> cluster.getUsedSlotsByTopologyId(id).forEach(slot -> reserved.add(slot.getNodeId())));
        Map<String, Room> rooms = new HashMap<>();
        cluster.getSupervisors().forEach((id, supervisor) -> rooms.put(id, on(supervisor, cluster, reserved.contains(id))));
        return rooms;
    }

    /** Sums of declared amounts differ in their last digits with the order of adding. */
    static boolean exceeds(double amount, double limit) {
        return amount > limit + 1e-6;
    }

    Room without(Collection<Worker> workers, Declarations declared) {
        return changed(workers.size(), declared.needsOfWorkers(workers), 1);
    }

    Room with(Collection<Worker> workers, Declarations declared) {
        Room left = changed(-workers.size(), declared.needsOfWorkers(workers), -1);
        return new Room(left.slots, left.resources, reserved || declared.binding());
    }

    boolean isOverbooked() {
        return resources.values().stream().anyMatch(left -> exceeds(0, left));
    }

    private Room changed(int moreSlots, Map<String, Double> amounts, int sign) {
        Map<String, Double> left = new HashMap<>(resources);
        amounts.forEach((resource, amount) -> left.merge(resource, sign * amount, Double::sum));
        return new Room(slots + moreSlots, left, reserved);
    }
}
