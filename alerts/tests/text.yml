# What the alerts say.
rule_files: [../skewscope.rules.yml]
evaluation_interval: 15s
tests:
  - name: rerun, with the settings
    interval: 1m
    input_series:
      - &heartbeat
        series: skewscope_agent_heartbeat_timestamp_seconds{job="spark", pipeline="scraped", app_id="a", run_id="a", team="t"}
        values: 0+60x5
      - &running
        series: skewscope_application_running{job="spark", pipeline="scraped", app_id="a", run_id="a", team="t"}
        values: 1x5
      - &certain_miss
        series: skewscope_sla_certain_miss{job="spark", pipeline="scraped", app_id="a", run_id="a", team="t"}
        values: 1x5
      - &deadline
        series: skewscope_sla_deadline_timestamp_seconds{job="spark", pipeline="scraped", app_id="a", run_id="a", team="t"}
        values: 1500x5
      - series: skewscope_sla_risk{job="spark", pipeline="scraped", app_id="a", run_id="a", team="t", kind="unhandled_skew", reason="below_threshold", action="rerun", deadline="06:00 UTC", finish="06:40", why="In stage 12, one task is hot.", advice="Rerun it."}
        values: 1x5
      - &fix
        series: skewscope_finding_fix{job="spark", pipeline="scraped", app_id="a", run_id="a", team="t", kind="unhandled_skew", reason="below_threshold", severity="warning", technique="settings", settings="a=1m b=2", why="In stage 12, one task is hot."}
        values: 1x5
      - series: skewscope_report_stored{job="spark", pipeline="scraped", app_id="a", run_id="a", team="t", report="daily sales+tax/a"}
        values: 1x5
    alert_rule_test:
      - eval_time: 2m
        alertname: SkewscopeSlaAtRisk
        exp_alerts:
          - exp_labels: {pipeline: scraped, run_id: a, team: t, severity: page}
            exp_annotations:
              summary: 'scraped will miss 06:00 UTC: expected 06:40'
              cause: 'In stage 12, one task is hot.'
              time_left: 23m 0s to the deadline
              action: Rerun it.
              fix: Set a=1m b=2 as the report shows, so that no other query changes.
              finding_url: https://docs.invalid/skewscope/docs/findings/unhandled_skew.md#below_threshold
              runbook_url: https://docs.invalid/skewscope/docs/runbooks/SkewscopeSlaAtRisk.md
              dashboard_url: http://localhost:3000/d/skewscope-run?var-pipeline=scraped&var-app_id=a&var-run_id=a&from=-21480000&to=now
              report_url: https://reports.invalid/skewscope/daily%20sales%2Btax/a.html

  - name: wait, with a fix in code
    interval: 1m
    input_series:
      - *heartbeat
      - *running
      - *certain_miss
      - *deadline
      - series: skewscope_sla_risk{job="spark", pipeline="scraped", app_id="a", run_id="a", team="t", kind="unhandled_skew", reason="below_threshold", action="wait", deadline="06:00 UTC", why="In stage 12, one task is hot.", advice="Wait."}
        values: 1x5
      - series: skewscope_finding_fix{job="spark", pipeline="scraped", app_id="a", run_id="a", team="t", kind="unhandled_skew", reason="below_threshold", severity="warning", technique="salt"}
        values: 1x5
    alert_rule_test:
      - eval_time: 2m
        alertname: SkewscopeSlaAtRisk
        exp_alerts:
          - exp_labels: {pipeline: scraped, run_id: a, team: t, severity: page}
            exp_annotations:
              summary: scraped will miss 06:00 UTC
              cause: 'In stage 12, one task is hot.'
              time_left: 23m 0s to the deadline
              action: Wait.
              fix: The run's report describes the fix.
              finding_url: https://docs.invalid/skewscope/docs/findings/unhandled_skew.md#below_threshold
              runbook_url: https://docs.invalid/skewscope/docs/runbooks/SkewscopeSlaAtRisk.md
              dashboard_url: http://localhost:3000/d/skewscope-run?var-pipeline=scraped&var-app_id=a&var-run_id=a&from=-21480000&to=now
              report_url: ''

  - name: too late, and nothing to blame
    interval: 1m
    input_series:
      - *heartbeat
      - *running
      - series: skewscope_sla_certain_miss{job="spark", pipeline="scraped", app_id="a", run_id="a", team="t"}
        values: 1x5
      - series: skewscope_sla_deadline_timestamp_seconds{job="spark", pipeline="scraped", app_id="a", run_id="a", team="t"}
        values: 30x5
      - series: skewscope_sla_risk{job="spark", pipeline="scraped", app_id="a", run_id="a", team="t", kind="none", reason="none", action="neither", deadline="06:00 UTC", finish="06:40 or later", why="It is in stage 3.", advice="Warn them."}
        values: 1x5
    alert_rule_test:
      - eval_time: 2m
        alertname: SkewscopeSlaAtRisk
        exp_alerts:
          - exp_labels: {pipeline: scraped, run_id: a, team: t, severity: page}
            exp_annotations:
              summary: 'scraped will miss 06:00 UTC: expected 06:40 or later'
              cause: It is in stage 3.
              time_left: 1m 30s past the deadline
              action: Warn them.
              fix: No fix is known for most of the delay.
              finding_url: ''
              runbook_url: https://docs.invalid/skewscope/docs/runbooks/SkewscopeSlaAtRisk.md
              dashboard_url: http://localhost:3000/d/skewscope-run?var-pipeline=scraped&var-app_id=a&var-run_id=a&from=-21480000&to=now
              report_url: ''

  - name: words that change under one page
    interval: 1m
    input_series:
      - *heartbeat
      - *running
      - *certain_miss
      - *deadline
      - series: skewscope_sla_risk{job="spark", pipeline="scraped", app_id="a", run_id="a", team="t", kind="none", reason="none", action="neither", finish="06:40", why="One."}
        values: 1 1 1 stale
      - series: skewscope_sla_risk{job="spark", pipeline="scraped", app_id="a", run_id="a", team="t", kind="none", reason="none", action="neither", finish="06:50", why="Two."}
        values: _x3 1 1 1
    promql_expr_test:
      - eval_time: 5m
        expr: ALERTS_FOR_STATE{alertname="SkewscopeSlaAtRisk"}
        exp_samples:
          - {labels: 'ALERTS_FOR_STATE{alertname="SkewscopeSlaAtRisk", pipeline="scraped", run_id="a", severity="page", team="t"}', value: 0}

  - name: a finding
    interval: 1m
    input_series:
      - *heartbeat
      - *running
      - series: skewscope_finding_active{job="spark", pipeline="scraped", app_id="a", run_id="a", team="t", kind="unhandled_skew", reason="below_threshold", severity="warning"}
        values: 1x5
      - *fix
    alert_rule_test:
      - eval_time: 2m
        alertname: SkewscopeUnhandledSkew
        exp_alerts:
          - exp_labels: {pipeline: scraped, run_id: a, team: t, severity: ticket, kind: unhandled_skew, reason: below_threshold}
            exp_annotations:
              summary: A hot partition that AQE did not split has held up scraped
              cause: 'In stage 12, one task is hot.'
              time_left: No deadline is set.
              action: Apply the report's fix before the next run.
              fix: Set a=1m b=2 as the report shows, so that no other query changes.
              finding_url: https://docs.invalid/skewscope/docs/findings/unhandled_skew.md#below_threshold
              runbook_url: https://docs.invalid/skewscope/docs/runbooks/SkewscopeUnhandledSkew.md
              dashboard_url: http://localhost:3000/d/skewscope-run?var-pipeline=scraped&var-app_id=a&var-run_id=a&from=-21480000&to=21720000
              report_url: ''

  - name: an overrun
    interval: 1m
    input_series:
      - *heartbeat
      - *running
      - series: skewscope_run_overrunning{job="spark", pipeline="scraped", app_id="a", run_id="a", team="t"}
        values: 1x5
      - series: skewscope_run_usual_seconds{job="spark", pipeline="scraped", app_id="a", run_id="a", team="t"}
        values: 600x5
      - series: skewscope_sla_delay_seconds{job="spark", pipeline="scraped", app_id="a", run_id="a", team="t", cause="input", headline="more input"}
        values: 500x5
      - series: skewscope_sla_delay_seconds{job="spark", pipeline="scraped", app_id="a", run_id="a", team="t", cause="skew", headline="more skew"}
        values: 200x5
      - &cost
        series: skewscope_finding_lost_seconds{job="spark", pipeline="scraped", app_id="a", run_id="a", team="t", kind="unhandled_skew", reason="below_threshold", severity="warning"}
        values: 90x5
      - *fix
    alert_rule_test:
      - eval_time: 2m
        alertname: SkewscopeRunOverrunning
        exp_alerts:
          - exp_labels: {pipeline: scraped, run_id: a, team: t, severity: ticket}
            exp_annotations:
              summary: scraped is heading far past its usual 10m 0s
              cause: 'Against the usual run, the main cause is more input. In stage 12, one task is hot. The report says how much of the delay that explains.'
              time_left: No deadline is set.
              action: Wait, unless someone needs the output. Remove the cause before the next run.
              fix: Set a=1m b=2 as the report shows, so that no other query changes.
              finding_url: https://docs.invalid/skewscope/docs/findings/unhandled_skew.md#below_threshold
              runbook_url: https://docs.invalid/skewscope/docs/runbooks/SkewscopeRunOverrunning.md
              dashboard_url: http://localhost:3000/d/skewscope-run?var-pipeline=scraped&var-app_id=a&var-run_id=a&from=-21480000&to=21720000
              report_url: ''

  - name: a trend
    interval: 1m
    input_series:
      - *heartbeat
      - *running
      - series: skewscope_drift{job="spark", pipeline="scraped", app_id="a", run_id="a", team="t", trend="split_lost"}
        values: 1x5
      - *cost
      - *fix
    alert_rule_test:
      - eval_time: 2m
        alertname: SkewscopeSkewGrowing
        exp_alerts:
          - exp_labels: {pipeline: scraped, run_id: a, team: t, severity: ticket, trend: split_lost}
            exp_annotations:
              summary: Skew in scraped is getting worse from run to run
              cause: A skewed partition that used to be split no longer is.
              time_left: No deadline is set.
              action: Apply the report's fix before the next run.
              fix: Set a=1m b=2 as the report shows, so that no other query changes.
              finding_url: https://docs.invalid/skewscope/docs/findings/unhandled_skew.md#below_threshold
              runbook_url: https://docs.invalid/skewscope/docs/runbooks/SkewscopeSkewGrowing.md
              dashboard_url: http://localhost:3000/d/skewscope-pipeline?var-pipeline=scraped
              report_url: ''

  - name: a vanished driver
    interval: 1m
    input_series:
      - series: skewscope_agent_heartbeat_timestamp_seconds{job="spark", pipeline="scraped", app_id="a", run_id="a", team="t"}
        values: 0x5
      - series: skewscope_sla_deadline_timestamp_seconds{job="spark", pipeline="scraped", app_id="a", run_id="a", team="t"}
        values: 1500x5
    alert_rule_test:
      - eval_time: 4m
        alertname: SkewscopeDriverVanished
        exp_alerts:
          - exp_labels: {pipeline: scraped, run_id: a, team: t, severity: page}
            exp_annotations:
              summary: The driver of scraped vanished mid-run
              cause: No metrics have come from it for 4m 0s, and it did not report that it had ended.
              time_left: 21m 0s to the deadline
              action: Ask the cluster manager whether it still runs. If not, rerun it.
              runbook_url: https://docs.invalid/skewscope/docs/runbooks/SkewscopeDriverVanished.md
              dashboard_url: http://localhost:3000/d/skewscope-run?var-pipeline=scraped&var-app_id=a&var-run_id=a&from=-21600000&to=300000
              report_url: ''

  - name: a blind agent
    interval: 1m
    input_series:
      - *heartbeat
      - *running
      - series: skewscope_agent_capability_off{job="spark", pipeline="scraped", app_id="a", run_id="a", team="t", component="sizes"}
        values: 1x5
    alert_rule_test:
      - eval_time: 2m
        alertname: SkewscopeAgentBlind
        exp_alerts:
          - exp_labels: {pipeline: scraped, run_id: a, team: t, severity: ticket, component: sizes}
            exp_annotations:
              summary: Skewscope cannot see all of scraped
              cause: The agent's sizes part is off or failing.
              time_left: No deadline is set.
              action: Wait; the job is not affected, but its other alerts may not come.
              fix: Search the driver's log for Skewscope's warnings to find the error.
              runbook_url: https://docs.invalid/skewscope/docs/runbooks/SkewscopeAgentBlind.md
              dashboard_url: http://localhost:3000/d/skewscope-run?var-pipeline=scraped&var-app_id=a&var-run_id=a&from=-21480000&to=21720000
              report_url: ''

  - name: a bad SLA
    interval: 1m
    input_series:
      - *heartbeat
      - *running
      - series: skewscope_sla_misconfigured{job="spark", pipeline="scraped", app_id="a", run_id="a", team="t"}
        values: 1x5
    alert_rule_test:
      - eval_time: 2m
        alertname: SkewscopeMisconfigured
        exp_alerts:
          - exp_labels: {pipeline: scraped, run_id: a, team: t, severity: ticket, component: sla}
            exp_annotations:
              summary: Skewscope is misconfigured for scraped
              cause: An SLA setting is bad, so a missed deadline may page nobody.
              time_left: No deadline is set.
              action: Apply the report's fix before the next run.
              fix: Correct the setting or file that Skewscope's warning in the driver's log names.
              runbook_url: https://docs.invalid/skewscope/docs/runbooks/SkewscopeMisconfigured.md
              dashboard_url: http://localhost:3000/d/skewscope-run?var-pipeline=scraped&var-app_id=a&var-run_id=a&from=-21480000&to=21720000
              report_url: ''
