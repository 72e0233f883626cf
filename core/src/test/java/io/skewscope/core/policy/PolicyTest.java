package io.skewscope.core.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PolicyTest {
  private static Policy read(String yaml) throws IOException {
    return PolicyReader.read(new ByteArrayInputStream(yaml.getBytes(UTF_8)));
  }

  private static String example() throws IOException {
    return Files.readString(Path.of("../src/deploy/policy.yml"));
  }

  @Test
  void everyMatchingEntryAppliesAndTheLaterWins() throws IOException {
    Policy policy = read(example());
    assertThat(policy.mistakes()).isEmpty();
    assertThat(policy.propertiesOf("sales.load"))
        .isEqualTo(
            Map.of(
                "spark.skewscope.label.team", "sales", "spark.skewscope.skew.threshold", "128m"));
    assertThat(policy.propertiesOf("salesforce"))
        .isEqualTo(Map.of("spark.skewscope.label.team", "platform"));
    assertThat(policy.propertiesOf("views.hourly"))
        .containsEntry("spark.skewscope.sla.query", "90s");
    assertThat(policy.scheduleOf("ledger.close_day").crossesMidnight()).isTrue();
    assertThat(policy.scheduleOf("ledger.close_day2")).isNull();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void readsAFileAsWindowsSavesIt(String encoding) throws IOException {
    byte[] saved = ("\ufeff" + example().replace("\n", "\r\n")).getBytes(Charset.forName(encoding));
    assertThat(PolicyReader.read(new ByteArrayInputStream(saved))).isEqualTo(read(example()));
  }

  @ParameterizedTest
  @CsvSource({
    "a*b*c, aXbYc, true",
    "a*b*c, acb, false",
    "ab*ba, aba, false",
    "*, '', true",
    "*.load, x.load, true",
    "a.b, aXb, false"
  })
  void onlyTheStarIsSpecial(String match, String pipeline, boolean matches) {
    assertThat(new Rule(match, Map.of(), null, false).matches(pipeline)).isEqualTo(matches);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          deadline: by 06:00                          | line 3: there is no time zone
          deadline: by 6 UTC                          | line 3: 6 is no time of day
          deadline: by 25:00 UTC                      | line 3: 25:00 is no time of day
          deadline: by 06:00 CET                      | line 3: CET does not say what happens when the clocks change
          deadline: by 06:00 Europe/Madird            | line 3: Europe/Madird is no time zone
          deadline: weekdyas, by 06:00 UTC            | line 3: "weekdyas" is no day, time or time zone
          schedule: 0 2 * * 1-5                       | line 3: 0 is no time of day
          schedule: weekdays                          | line 3: there is no deadline
          deadline:                                   | line 3: the deadline is empty
          dedline: by 06:00 UTC                       | line 3: "dedline" is none of match, labels
          settings: {sla.duration: 90}                | line 3: sla.duration=90: expected a duration with its unit
          settings: {port: 1}                         | line 3: a policy cannot set port
          labels: {pipeline: x}                       | line 3: label.pipeline: Skewscope or Prometheus sets that label
          labels: sales                               | line 3: expected "name: value" lines here
          match: b                                    | line 3: "match" is given twice
          labels: {team: a                            | line 4: expected ',' or '}'
          """)
  void eachMistakeHasItsLineAndCause(String line, String mistake) throws IOException {
    Policy policy = read("pipelines:\n  - match: b\n    " + line + "\n");
    assertThat(policy.mistakes()).singleElement().asString().startsWith(mistake);
    assertThat(policy.isFlawedFor("b")).isTrue();
  }

  @Test
  void aMistakeCostsOnlyItsOwnEntry() throws IOException {
    Policy policy =
        read("pipelines:\n- {match: a, deadline: soon}\n- {match: b, deadline: 6am UTC}\n");
    assertThat(List.of(policy.isFlawedFor("a"), policy.isFlawedFor("b")))
        .containsExactly(true, false);
    assertThat(policy.scheduleOf("b")).isNotNull();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "pipelines:",
        "- match: a",
        "pipelines:\n\t- match: a",
        "pipelines:\n- match: *",
        "\0\1",
        "pipelines:\n- labels: {a: b}"
      })
  void aFileThatCannotBeUnderstoodIsFlawedForEveryone(String yaml) throws IOException {
    assertThat(read(yaml).mistakes()).hasSize(1);
    assertThat(read(yaml).isFlawedFor("any")).isTrue();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "weekdays, by 06:00 Europe/Madrid",
        "Mon-Fri by 6am (europe/madrid).",
        "every weekday before 6:00 a.m. Europe/Madrid time",
        "Monday to Friday, 06.00, Europe/Madrid",
        "mon, tues, wed, thurs and Fridays by 06:00:00 Europe/Madrid"
      })
  void aScheduleMayBeSaidInManyWays(String text) {
    assertThat(ScheduleText.parse(text))
        .isEqualTo(ScheduleText.parse("weekdays by 06:00 Europe/Madrid"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          weekdays by 06:00 Europe/Madrid           | 2027-01-04T23:00+01:00 | 2027-01-05T06:00+01:00
          weekdays by 06:00 Europe/Madrid           | 2027-01-05T07:00+01:00 | 2027-01-05T06:00+01:00
          weekdays by 06:00 Europe/Madrid           | 2027-01-08T22:00+01:00 | 2027-01-11T06:00+01:00
          weekdays at 22:00 by 06:00 Europe/Madrid  | 2027-01-08T22:00+01:00 | 2027-01-09T06:00+01:00
          weekdays at 22:00 by 06:00 Europe/Madrid  | 2027-01-09T00:30+01:00 | 2027-01-09T06:00+01:00
          daily at 00:00 by 23:00 UTC               | 2027-01-08T23:59Z      | 2027-01-09T23:00Z
          daily at 10pm by midnight UTC             | 2027-01-08T22:00Z      | 2027-01-09T00:00Z
          daily by 06:00 Europe/Madrid              | 2027-03-27T23:00+01:00 | 2027-03-28T06:00+02:00
          daily by 02:30 Europe/Madrid              | 2027-03-27T23:00+01:00 | 2027-03-28T03:30+02:00
          daily by 02:30 Europe/Madrid              | 2027-10-30T23:00+02:00 | 2027-10-31T02:30+02:00
          fri-mon by 06:00 Pacific/Auckland         | 2027-01-04T00:00Z      | 2027-01-08T06:00+13:00
          """)
  void aRunIsForTheRightDeadline(String schedule, OffsetDateTime start, OffsetDateTime due) {
    assertThat(ScheduleText.parse(schedule).dueFor(start.toInstant())).isEqualTo(due.toInstant());
  }
}
