package leafcutter.storm;

import java.util.Collection;
import java.util.Map;
import org.apache.storm.scheduler.ExecutorDetails;

/**
 * What a topology's executors need and say to each other.
 *
 * @param obstacle why it must not be moved now, or null
 */
record Workload(
        TopologyView view,
        Map<ExecutorDetails, Need> needs,
        Map<ExecutorDetails, Talk> talk,
        boolean measured,
        String obstacle) {

    Need need(Collection<ExecutorDetails> executors) {
        Need sum = Need.NONE;
        for (ExecutorDetails executor : executors) sum = sum.plus(needs.getOrDefault(executor, Need.NONE));
        return sum;
    }

    Need need(Layout layout, String supervisor) {
        Need sum = Need.NONE;
        for (Worker worker : layout.workers()) {
            if (worker.supervisor().equals(supervisor)) sum = sum.plus(need(worker.executors()));
        }
        return sum;
    }

    Workload in(TopologyView other) {
        return new Workload(other, needs, talk, measured, obstacle);
    }
}
