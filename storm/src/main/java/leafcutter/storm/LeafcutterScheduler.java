package leafcutter.storm;

import java.util.Map;
import java.util.Set;
import org.apache.storm.DaemonConfig;
import org.apache.storm.metric.StormMetricsRegistry;
import org.apache.storm.scheduler.Cluster;
import org.apache.storm.scheduler.Topologies;
import org.apache.storm.scheduler.TopologyDetails;
import org.apache.storm.scheduler.resource.ResourceAwareScheduler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The class that {@code storm.scheduler} names. Nimbus calls it under a lock and exits on any exception, so it
 * never waits for the network, and hands the cluster to Storm's own schedulers when anything goes wrong.
 *
 * <p>Nimbus shows supervisors' used resources and users' guarantees only for a {@link ResourceAwareScheduler}.
 */
public final class LeafcutterScheduler extends ResourceAwareScheduler {
    private static final Logger LOG = LoggerFactory.getLogger(LeafcutterScheduler.class);

    private StormSchedulers storm;
    private Planner planner;
    private Placer placer;
    private String settingsFault;

    @Override
    public void prepare(Map<String, Object> conf, StormMetricsRegistry metrics) {
        storm = new StormSchedulers(conf, metrics);
        try {
            // Nimbus gives a new topology an acker for each worker that its heap needs, but only under this very name.
            if (storm.allAreBound()) conf.put(DaemonConfig.STORM_SCHEDULER, ResourceAwareScheduler.class.getName());
            Settings settings = Settings.read(conf);
            planner = new Planner(
                    settings, new ExecutorMeter(conf, settings), new LeafcutterClient(settings), Planner.background());
            placer = new Placer(settings, planner, storm);
        } catch (RuntimeException | Error fault) {
            settingsFault = fault.getMessage();
            LOG.error("Leafcutter's scheduler is off, and Storm's own schedule instead", fault);
        }
    }

    @Override
    public void schedule(Topologies topologies, Cluster cluster) {
        if (placer == null) {
            fallBack(cluster, settingsFault);
            return;
        }
        try {
            placer.schedule(cluster);
        } catch (RuntimeException | Error fault) {
            LOG.error("Leafcutter's scheduler failed, and Storm's own schedule this round", fault);
            fallBack(cluster, "the scheduler failed with " + fault);
        }
    }

    private void fallBack(Cluster cluster, String reason) {
        try {
            Set<String> binding = storm.binding(cluster);
            for (TopologyDetails topology : storm.inOrder(cluster, binding)) {
                Placer.setStatus(cluster, topology, statusAfterPlacing(cluster, topology, binding, reason));
            }
        } catch (RuntimeException | Error fault) {
            LOG.error("Storm's own schedulers failed", fault);
            cluster.getTopologies().forEach(any -> Placer.setStatus(cluster, any, "Not scheduled: " + reason + "."));
        }
    }

    /** One topology's fault must not keep the later ones from running. */
    private String statusAfterPlacing(Cluster cluster, TopologyDetails topology, Set<String> binding, String reason) {
        try {
            return storm.place(cluster, topology, binding, "because " + reason);
        } catch (RuntimeException fault) {
            LOG.error("Storm's own scheduler failed on {}", topology.getId(), fault);
            return "Not scheduled: Storm's own scheduler failed with " + fault + ".";
        }
    }

    @Override
    public Map<String, Map<String, Double>> config() {
        return storm.guarantees();
    }

    @Override
    public void cleanup() {
        if (planner != null) planner.close();
        storm.close();
    }
}
