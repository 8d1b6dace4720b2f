package leafcutter.storm;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.storm.scheduler.Cluster;
import org.apache.storm.scheduler.TopologyDetails;

/** The views of one scheduling round. Most rounds change nothing, so they are made once and kept until one does. */
final class Views {
    private final Cluster cluster;
    private final Set<String> binding;
    private final boolean allAreBound;
    private final String algorithm;
    private final Map<String, TopologyView> views = new HashMap<>();
    private Map<String, Room> vacant;
    private boolean changed;

    /** @param binding the ids of the topologies whose declarations bind */
    Views(Cluster cluster, Set<String> binding, boolean allAreBound, String algorithm) {
        this.cluster = cluster;
        this.binding = binding;
        this.allAreBound = allAreBound;
        this.algorithm = algorithm;
    }

    Cluster cluster() {
        return cluster;
    }

    Set<String> binding() {
        return binding;
    }

    TopologyView of(TopologyDetails topology) {
        // Storm goes on counting the memory that stopped workers shared on a supervisor, but a copy counts afresh.
        if (vacant == null) vacant = Room.in(changed ? new Cluster(cluster) : cluster, binding);
        // The resource-aware scheduler ignores topology.workers, and its other topologies rely on the slots left over.
        int asked = allAreBound ? 1 : topology.getNumWorkers();
        return views.computeIfAbsent(topology.getId(), id -> TopologyView.of(topology, cluster,
                new Declarations(topology, binding.contains(id), cluster), vacant, asked, algorithm));
    }

    Optional<String> broken(TopologyDetails topology) {
        return of(topology).broken(vacant);
    }

    /** To be called after each change of the cluster. */
    void forget() {
        views.clear();
        vacant = null;
        changed = true;
    }
}
