package leafcutter.storm;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

abstract class SimulatedClusterSuite {
    SimulatedCluster cluster;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        Assumptions.assumeTrue(Server.URL != null, Server.HOW_TO_RUN);
        cluster = new SimulatedCluster(folder);
        cluster.conf.put(Settings.SOLVE_TIME, 20);
    }

    @AfterEach
    void close() {
        if (cluster != null) cluster.close();
    }
}
