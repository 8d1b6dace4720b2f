package leafcutter.storm;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** What each supervisor could give a topology. Supervisors on one host share its cores and its link equally. */
final class Capacity {
    private static final double AMPLE = 1e9;
    private static final AgentLoads.Free IDLE = new AgentLoads.Free(1, 1, 1, 1);
    /** For a host whose reports give only shares. */
    private static final double USUAL_MEMORY_MB = 16_384;
    private static final double USUAL_MEGABITS = 1000;

    /** @param unmeasuredHosts hosts without an agent, which are taken to be as the average host */
    record Offers(Map<String, Offer> bySupervisor, List<String> unmeasuredHosts) {}

    private final Hosts hosts;
    private final Map<String, Double> speeds = new HashMap<>();
    private final List<String> unmeasuredHosts;
    /** By topology and host, the work that is starting and does not show in the agent's figures yet. */
    private final Map<String, Map<String, Need>> starting = new HashMap<>();

    Capacity(Hosts hosts, Speeds speeds, List<Workload> workloads) {
        this.hosts = hosts;
        hosts.names().forEach(host -> this.speeds.put(host, speeds.of(host)));
        unmeasuredHosts = hosts.names().stream().filter(host -> hosts.load(host) == null).sorted().toList();
        for (Workload workload : workloads) {
            if (!workload.measured()) starting.put(workload.view().id(), unseen(workload, workload.view().running()));
        }
    }

    /** What nothing uses now, in cores of the average speed, or the mean of that for a supervisor without an agent. */
    double spare(String supervisor) {
        String host = hosts.of(supervisor);
        if (hosts.load(host) != null) return spareOn(host);
        return hosts.names().stream().filter(any -> hosts.load(any) != null).mapToDouble(this::spareOn).average().orElse(1);
    }

    private double spareOn(String host) {
        AgentLoads.Load load = hosts.load(host);
        return Math.max(load.free().cpu(), Offer.LEAST_SHARE) * load.cores() * speeds.get(host);
    }

    /** @param claims plans that are made but not yet running */
    Offers offers(Workload workload, Map<Workload, Layout> claims) {
        Map<String, Need> coming = new HashMap<>();
        claims.forEach((other, plan) -> unseen(other, plan).forEach((host, need) -> coming.merge(host, need, Need::plus)));
        starting.forEach((id, needs) -> {
            if (!id.equals(workload.view().id())) needs.forEach((host, need) -> coming.merge(host, need, Need::plus));
        });
        Map<String, Need> own = own(workload);
        Map<String, Offer> measured = new HashMap<>();
        for (String host : hosts.names()) {
            if (hosts.load(host) != null) measured.put(host, offer(host, own.getOrDefault(host, Need.NONE)));
        }
        Offer typical = unmeasuredHosts.isEmpty() || measured.isEmpty() ? null : typical(measured);

        Map<String, Offer> offers = new HashMap<>();
        for (Supervisor supervisor : hosts.supervisors()) {
            String host = hosts.of(supervisor.id());
            Offer whole = measured.getOrDefault(host, typical);
            if (whole == null) whole = new Offer(supervisor.declaredCores(), 1, IDLE, AMPLE, AMPLE);
            offers.put(supervisor.id(), part(whole, coming.getOrDefault(host, Need.NONE), hosts.supervisorsOn(host)));
        }
        return new Offers(offers, unmeasuredHosts);
    }

    /** By host, what it uses there itself. Memory and traffic that cannot be told from others' are taken to be its own. */
    private Map<String, Need> own(Workload workload) {
        TopologyView view = workload.view();
        Map<String, Need> own = new HashMap<>();
        for (String supervisor : view.running().supervisors()) {
            String host = hosts.of(supervisor);
            AgentLoads.Use use = hosts.use(view.id(), supervisor);
            double estimated = workload.measured() ? workload.need(view.running(), supervisor).cores() : 0;
            double network = use == null || Double.isNaN(use.network()) ? AMPLE : use.network();
            Need need = use == null
                    ? new Need(estimated, 0, AMPLE, network)
                    : new Need(use.cores() * speeds.get(host), 0, use.memory(), network);
            own.merge(host, need, Need::plus);
        }
        return own;
    }

    private Map<String, Need> unseen(Workload workload, Layout layout) {
        Map<String, Need> unseen = new HashMap<>();
        for (String supervisor : layout.supervisors()) {
            Need need = workload.need(layout, supervisor);
            AgentLoads.Use use = hosts.use(workload.view().id(), supervisor);
            if (use != null) {
                double cores = need.cores() - use.cores() * speeds.get(hosts.of(supervisor));
                need = new Need(Math.max(cores, 0), 0, Math.max(need.memory() - use.memory(), 0), 0);
            }
            unseen.merge(hosts.of(supervisor), need, Need::plus);
        }
        return unseen;
    }

    private Offer offer(String host, Need own) {
        AgentLoads.Load load = hosts.load(host);
        double speed = speeds.get(host);
        double memory = load.memory() > 0 ? load.memory() : USUAL_MEMORY_MB;
        double network = load.network() > 0 ? load.network() : USUAL_MEGABITS;
        AgentLoads.Free free = new AgentLoads.Free(
                Math.max(Math.min(load.free().cpu() + own.cores() / speed / load.cores(), 1), Offer.LEAST_SHARE),
                Math.min(load.free().memory() + own.memory() / memory, 1),
                load.free().disk(),
                Math.min(load.free().network() + own.network() / network, 1));
        return new Offer(load.cores(), speed, free, memory, network);
    }

    private static Offer typical(Map<String, Offer> measured) {
        ToDoubleFunction<ToDoubleFunction<Offer>> mean =
                figure -> measured.values().stream().mapToDouble(figure).average().orElseThrow();
        double cores = mean.applyAsDouble(Offer::cores);
        double speed = mean.applyAsDouble(Offer::speed);
        double cpu = Math.min(mean.applyAsDouble(Offer::capacity) / cores / speed, 1);
        return new Offer(cores, speed, new AgentLoads.Free(cpu, 1, 1, 1), AMPLE, AMPLE);
    }

    /** One supervisor's part of a host, once the work that is coming competes for what is free. */
    private static Offer part(Offer whole, Need coming, int supervisors) {
        if (coming == Need.NONE && supervisors == 1) return whole;
        AgentLoads.Free free = new AgentLoads.Free(
                whole.free().cpu() / (1 + coming.cores() / whole.capacity()),
                Math.max(whole.free().memory() - coming.memory() / whole.memory(), 0),
                whole.free().disk(),
                Math.max(whole.free().network() - coming.network() / whole.network(), 0));
        return new Offer(whole.cores() / supervisors, whole.speed(), free, whole.memory(), whole.network() / supervisors);
    }
}
