package leafcutter.storm;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The three routes that a placement token opens. Every answer is bounded in time and size. */
class LeafcutterClient {
    private static final Logger LOG = LoggerFactory.getLogger(LeafcutterClient.class);
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int UNPLACEABLE = 422;

    private final Settings settings;
    private final HttpClient http = HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    LeafcutterClient(Settings settings) {
        this.settings = settings;
    }

    static PlanningException nonsense(String what) {
        return new PlanningException("Leafcutter's answer makes no sense: " + what);
    }

    List<JsonNode> nodes() throws PlanningException {
        List<JsonNode> nodes = new ArrayList<>();
        String query = "?limit=500";
        for (int pages = 0; pages < Limits.MAX_NODE_PAGES; pages++) {
            JsonNode page = call("GET", "api/nodes" + query, null, settings.timeout());
            if (!page.path("items").isArray()) throw nonsense("it is not a list of nodes");
            page.path("items").forEach(nodes::add);
            if (!page.path("next").isTextual()) return nodes;
            query = "?limit=500&cursor=" + URLEncoder.encode(page.path("next").asText(), StandardCharsets.UTF_8);
        }
        throw nonsense("the list of nodes does not end");
    }

    JsonNode place(JsonNode problem) throws PlanningException {
        LOG.debug("Problem: {}", problem);
        JsonNode answer = call("POST", "api/placements", problem, settings.timeout().plus(settings.solveTime()));
        LOG.debug("Answer: {}", answer);
        return answer;
    }

    void report(Object plans) throws PlanningException {
        call("POST", "api/storm/plans", plans, settings.timeout());
    }

    private JsonNode call(String method, String path, Object body, Duration limit) throws PlanningException {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(settings.url().resolve(path)).header("Authorization", "Bearer " + token());
        if (body != null) {
            request.header("Content-Type", "application/json")
                    .method(method, HttpRequest.BodyPublishers.ofString(JSON.valueToTree(body).toString()));
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        int status = exchange(request.build(), bytes, limit);
        boolean succeeded = status / 100 == 2;
        String refusal = "Leafcutter answered " + method + " /" + path + " with " + status;
        try {
            JsonNode answer = JSON.readTree(bytes.toByteArray());
            if (succeeded) return answer;
            String reason = refusal + (answer.has("detail") ? ": " + answer.get("detail").asText() : "");
            throw status == UNPLACEABLE ? new PlanningException.NoRoom(reason) : new PlanningException(reason);
        } catch (IOException fault) {
            throw succeeded ? nonsense("it is not JSON") : new PlanningException(refusal);
        }
    }

    /** The client's own timeout ends with the headers, so the whole exchange is timed here. */
    private int exchange(HttpRequest request, ByteArrayOutputStream bytes, Duration limit) throws PlanningException {
        CompletableFuture<Integer> status = new CompletableFuture<>();
        var response = http.sendAsync(request, HttpResponse.BodyHandlers.ofByteArrayConsumer(chunk -> {
            if (bytes.size() > Limits.MAX_ANSWER_BYTES) status.completeExceptionally(nonsense("it is too long"));
            else chunk.ifPresent(bytes::writeBytes);
        }));
        response.whenComplete((done, fault) -> {
            if (fault == null) status.complete(done.statusCode());
            else status.completeExceptionally(fault);
        });
        try {
            return status.get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException late) {
            throw new PlanningException("Leafcutter did not answer within " + limit.toMillis() + " ms");
        } catch (ExecutionException fault) {
            if (fault.getCause() instanceof PlanningException tooLong) throw tooLong;
            throw new PlanningException(
                    "Leafcutter cannot be reached at " + settings.url() + " (" + fault.getCause() + ")");
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
            throw new PlanningException("Nimbus is shutting down");
        } finally {
            response.cancel(true);
        }
    }

    /** Read for every call, so a token can be replaced without restarting Nimbus. */
    private String token() throws PlanningException {
        try {
            String token = Files.readString(settings.tokenFile()).replace("\uFEFF", "").strip();
            // The HTTP client would quote a malformed header, and so the token, in its error.
            if (token.matches("[!-~]+")) return token;
            throw new PlanningException(settings.tokenFile() + " must hold a token and nothing else");
        } catch (IOException fault) {
            String why = fault.getClass().getSimpleName();
            throw new PlanningException(settings.tokenFile() + " cannot be read as UTF-8 text (" + why + ")");
        }
    }
}
