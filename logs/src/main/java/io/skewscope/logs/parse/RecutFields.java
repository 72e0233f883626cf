package io.skewscope.logs.parse;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.skewscope.core.event.Recut;
import java.io.IOException;

/** The event by which the extension tells what it made of a stage. Few logs have one. */
record RecutFields(Recut recut) {
  private static final ObjectMapper MAPPER =
      new ObjectMapper()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.READ_UNKNOWN_ENUM_VALUES_USING_DEFAULT_VALUE);

  static Recut read(Json json) throws IOException {
    Recut recut = MAPPER.readValue(json, RecutFields.class).recut();
    json.require(recut != null && recut.metricIds() != null, "recut");
    return recut;
  }
}
