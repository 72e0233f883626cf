package io.skewscope.core.report;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.EnumFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The one JSON form of a {@link Report}. */
public final class ReportJson {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .enable(SerializationFeature.INDENT_OUTPUT)
          .enable(EnumFeature.WRITE_ENUMS_TO_LOWERCASE)
          .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS)
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET)
          .addModule(
              new SimpleModule()
                  .addSerializer(Instant.class, ToStringSerializer.instance)
                  .addDeserializer(Instant.class, new InstantReader())
                  .addSerializer(Double.class, new PlainNumberWriter())
                  .addSerializer(double.class, new PlainNumberWriter()))
          .build();

  private ReportJson() {}

  /** Writes the report and leaves the stream open. */
  public static void write(Report report, OutputStream out) throws IOException {
    Map<String, String> newer = report.health().newerNames();
    if (newer.isEmpty()) {
      MAPPER.writeValue(out, report);
      return;
    }
    JsonNode tree = MAPPER.valueToTree(report);
    newer.forEach(
        (place, name) -> {
          JsonPointer pointer = JsonPointer.compile(place);
          JsonNode parent = tree.at(pointer.head());
          if (parent instanceof ArrayNode list) {
            list.set(pointer.last().getMatchingIndex(), name);
          } else {
            ((ObjectNode) parent).put(pointer.last().getMatchingProperty(), name);
          }
        });
    MAPPER.writeValue(out, tree);
  }

  /** Writes a comparison in the same style, and leaves the stream open. */
  public static void write(Comparison comparison, OutputStream out) throws IOException {
    MAPPER.writeValue(out, comparison);
  }

  /** Any part of a report, in the same style. */
  public static String textOf(Object part) throws IOException {
    return MAPPER.writeValueAsString(part);
  }

  /** Reads a report that this version can use, with all its sections. */
  public static Report read(InputStream in) throws IOException {
    NewerNames newer = new NewerNames();
    Report report = MAPPER.readerFor(Report.class).withHandler(newer).readValue(in);
    if (report == null || report.schemaVersion() == 0) {
      throw new NotAReport();
    } else if (report.schemaVersion() != Report.SCHEMA_VERSION) {
      throw new Unusable(
          "a report of schema " + report.schemaVersion() + ", from a newer Skewscope");
    } else if (Stream.of(
            report.application(),
            report.run(),
            report.totals(),
            report.sla(),
            report.drift(),
            report.findings(),
            report.queries(),
            report.stages(),
            report.health())
        .anyMatch(Objects::isNull)) {
      throw new Unusable("a stored report that lacks some of its sections");
    }
    Report.Health health = report.health();
    return report.with(
        new Report.Health(health.eventsLost(), health.problems(), newer.byPointer()));
  }

  /** The JSON is whole, but of no use. The message says what it is. */
  public static class Unusable extends IOException {
    private static final long serialVersionUID = 1;

    Unusable(String what) {
      super(what);
    }
  }

  /** The JSON is something else altogether. */
  public static final class NotAReport extends Unusable {
    private static final long serialVersionUID = 1;

    NotAReport() {
      super("JSON without a schemaVersion");
    }
  }

  private static final class InstantReader extends JsonDeserializer<Instant> {
    @Override
    public Instant deserialize(JsonParser parser, DeserializationContext context)
        throws IOException {
      return Instant.parse(parser.getText());
    }
  }

  /** Byte counts read better as 90177536 than as 9.0177536E7. */
  private static final class PlainNumberWriter extends JsonSerializer<Double> {
    @Override
    public void serialize(Double value, JsonGenerator json, SerializerProvider provider)
        throws IOException {
      if (value == value.longValue()) {
        json.writeNumber(value.longValue());
      } else {
        json.writeNumber(value);
      }
    }
  }
}
