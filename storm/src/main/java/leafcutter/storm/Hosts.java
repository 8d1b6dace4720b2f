package leafcutter.storm;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One round's supervisors, with what the agents say of their hosts. */
final class Hosts {
    private final List<Supervisor> supervisors;
    private final Map<String, AgentLoads.Load> loads;
    private final Map<String, String> hostBySupervisor = new HashMap<>();
    private final Map<String, Integer> sharers = new HashMap<>();

    Hosts(List<Supervisor> supervisors, Map<String, AgentLoads.Load> loads) {
        this.supervisors = supervisors;
        this.loads = loads;
        supervisors.forEach(supervisor -> hostBySupervisor.put(supervisor.id(), AgentLoads.key(supervisor.host())));
        hostBySupervisor.values().forEach(host -> sharers.merge(host, 1, Integer::sum));
    }

    List<Supervisor> supervisors() {
        return supervisors;
    }

    Set<String> names() {
        return sharers.keySet();
    }

    /** The empty name for a supervisor that is gone. */
    String of(String supervisor) {
        return hostBySupervisor.getOrDefault(supervisor, "");
    }

    int supervisorsOn(String host) {
        return sharers.get(host);
    }

    /** Null if no agent reports. */
    AgentLoads.Load load(String host) {
        return loads.get(host);
    }

    /** What the topology's processes use on that supervisor, or null if no agent sees them. */
    AgentLoads.Use use(String topologyId, String supervisor) {
        AgentLoads.Load load = load(of(supervisor));
        return load == null ? null : load.workers().get(new AgentLoads.Owner(topologyId, supervisor));
    }

    /** Whether the agents see all its workers. */
    boolean watch(TopologyView view) {
        return view.running().workers().stream().allMatch(worker -> use(view.id(), worker.supervisor()) != null);
    }
}
