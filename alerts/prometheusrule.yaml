# Made from skewscope.rules.yml by make-prometheusrule. Edit that file, not this one.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: skewscope
spec:
  groups:
    - name: skewscope
      interval: 15s
      rules:
        # Edit these three addresses: they are where the alerts' links point.
        # Serve docs/findings beside docs/runbooks, since finding_url is made from the first address.
        - record: skewscope:links
          expr: vector(1)
          labels:
            runbooks: https://docs.invalid/skewscope/docs/runbooks
            grafana: http://localhost:3000
            reports: https://reports.invalid/skewscope

        # ---- 1. Which tries there are.

        # When each driver was last heard. A Pushgateway repeats old values, so only this tells their age.
        - record: skewscope:driver
          expr: max by (pipeline, run_id, app_id) (last_over_time(skewscope_agent_heartbeat_timestamp_seconds[30m]))

        # The same, with the pipelines that queries have set on a shared server, which its driver speaks for.
        - record: skewscope:last_heard
          expr: |
            skewscope:driver
            or
            group by (pipeline, run_id, app_id) (last_over_time(skewscope_sla_state[30m]))
              * on (run_id, app_id) group_left () max by (run_id, app_id) (skewscope:driver)

        # Heard in the last two minutes.
        - record: skewscope:heard
          expr: time() - skewscope:last_heard < 2 * 60

        # Heard, and running. A gateway that has crashed may go back to a push from before the run's end.
        - record: skewscope:live
          expr: |
            skewscope:heard and on (pipeline, run_id, app_id) skewscope_application_running == 1
              unless skewscope:driver < max_over_time(skewscope:driver[3m])
            or skewscope:heard unless skewscope:driver

        # Your own labels for each run, without those that say only where its metrics came from.
        - record: skewscope:labels
          expr: |
            group without (job, instance, slot, pod, namespace, container, endpoint, service, app_id, state) (
              skewscope_agent_heartbeat_timestamp_seconds or skewscope_sla_state
            )

        # One set of labels for each run, which all its alerts carry. It keeps the set that it has, if it can.
        - record: skewscope:run
          expr: |
            skewscope:run and skewscope:labels
            or on (pipeline, run_id) topk by (pipeline, run_id) (1, skewscope:labels)
            or on (pipeline, run_id) (skewscope:run and on (pipeline, run_id) skewscope:last_heard)

        # ---- 2. What is going wrong while they run.

        - record: skewscope:at_risk
          expr: group by (pipeline, run_id) (skewscope_sla_at_risk == 1 and on (pipeline, run_id, app_id) skewscope:live)

        # Even the earliest finish is too late, or the deadline has passed and the work goes on.
        - record: skewscope:certain_miss
          expr: group by (pipeline, run_id) (skewscope_sla_certain_miss == 1 and on (pipeline, run_id, app_id) skewscope:live)

        - record: skewscope:breached
          expr: group by (pipeline, run_id) (skewscope_sla_breached == 1 and on (pipeline, run_id, app_id) skewscope:heard)

        # Running tries that are at risk or late, and may page.
        - record: skewscope:late
          expr: |
            skewscope:live and on (pipeline, run_id) (skewscope:at_risk or skewscope:breached)
            unless on (pipeline, run_id, app_id) skewscope_run_may_page == 0

        # How often each costly finding has occurred.
        - record: skewscope:occurrences
          expr: |
            max by (pipeline, run_id, app_id, kind, reason) (skewscope_finding_occurrences{severity="warning"})
            and on (pipeline, run_id, app_id) skewscope:heard

        # Costly findings that are happening, or have occurred in the last minute.
        - record: skewscope:news
          expr: |
            group without (job, instance, slot, pod, namespace, container, endpoint, service, severity) (
              skewscope_finding_active{severity="warning"} > 0 and on (pipeline, run_id, app_id) skewscope:heard
              or
              skewscope_finding_occurrences{severity="warning"} and on (pipeline, run_id, app_id, kind, reason) (
                skewscope:occurrences unless skewscope:occurrences <= last_over_time(skewscope:occurrences[2m] offset 1m)
              )
            )
            and ignoring (app_id, kind, reason) skewscope:run

        # How often the agent has lost an event or failed to read Spark.
        - record: skewscope:faults
          expr: |
            max without (job, instance, slot, pod, namespace, container, endpoint, service) (
              skewscope_agent_errors_total{component=~"listener|engine|bus|sizes|plan|query|exit"} > 0
              or skewscope_agent_events_dropped_total > 0
            )
            and on (pipeline, run_id, app_id) skewscope:heard

        # ---- 3. How they ended.

        - record: skewscope:started
          expr: max by (pipeline, run_id, app_id) (last_over_time(skewscope_application_start_timestamp_seconds[30m]))

        - record: skewscope:deadline
          expr: max by (pipeline, run_id, app_id) (last_over_time(skewscope_sla_deadline_timestamp_seconds[30m]))

        # Tries that failed or went on after a scheduler had declared a success, so it had not waited for them.
        # The minute allows for clocks that differ. An idle Databricks cluster may outlive its run.
        - record: skewscope:declared_too_soon
          expr: |
            (
              skewscope:driver and on (pipeline, run_id, app_id) last_over_time(skewscope_application_end_timestamp_seconds{outcome="failed"}[30m])
              or skewscope:driver - 1 * 60 unless on (pipeline, run_id, app_id) skewscope_application_ending{reason="idle"}
            )
            > on (pipeline, run_id) group_left (outcome)
            max by (pipeline, run_id, outcome) (last_over_time(skewscope_run_declared_timestamp_seconds{outcome="succeeded"}[30m]))

        # The outcome that a scheduler has declared, for the tries that had started by then.
        # The "or" remembers it, should it leave the gateway, until a retry starts under the same app_id.
        - record: skewscope:declared
          expr: |
            (
              skewscope:started < on (pipeline, run_id) group_left (outcome)
              topk by (pipeline, run_id) (1, last_over_time(skewscope_run_declared_timestamp_seconds[30m]))
              or on (pipeline, run_id, app_id) (skewscope:declared == on (pipeline, run_id, app_id) group_left () skewscope:started)
            )
            unless skewscope:declared_too_soon

        # Tries that have ended, with their outcome: the scheduler's word, else the driver's last.
        - record: skewscope:ended
          expr: |
            (
              skewscope:declared
              or on (pipeline, run_id, app_id)
              topk by (pipeline, run_id, app_id) (1, max by (pipeline, run_id, app_id, outcome) (skewscope_application_end_timestamp_seconds))
              or on (pipeline, run_id, app_id)
              (skewscope:ended and on (pipeline, run_id, app_id) skewscope:driver)
            )
            unless on (pipeline, run_id, app_id) skewscope:live

        # Drivers of the last day that no longer run, and are not known to have succeeded.
        - record: skewscope:stopped
          expr: |
            skewscope:driver > time() - 24 * 60 * 60
            unless on (pipeline, run_id, app_id) (skewscope:live or skewscope:ended{outcome="succeeded"})

        # Applications that may page and were given no run.id, so that theirs is made from their app_id.
        - record: skewscope:without_run_id
          expr: |
            skewscope:started and on (pipeline, run_id, app_id)
            label_replace(last_over_time(skewscope_run_may_page[30m]) == 1, "app_id", "$1", "run_id", "([^@]*).*")

        # Stopped drivers that have been retried: by a later try of their run, or by a later application
        # without a run.id. The last line remembers that, since the retry may leave the gateway first.
        - record: skewscope:retried
          expr: |
            skewscope:stopped and (skewscope:started < on (pipeline, run_id) group_left () max by (pipeline, run_id) (skewscope:started))
            or skewscope:stopped < on (pipeline) group_left () max by (pipeline) (skewscope:without_run_id)
            or skewscope:stopped == last_over_time(skewscope:retried[2h])

        # How long a rerun would take: the usual time, or else as long as this try has run.
        - record: skewscope:rerun_seconds
          expr: |
            max by (pipeline, run_id, app_id) (last_over_time(skewscope_run_usual_seconds[30m]))
            or skewscope:driver - skewscope:started

        # A scheduler may give up with tries left, and then declares the failure as final.
        - record: skewscope:will_retry
          expr: |
            group by (pipeline, run_id, app_id) (last_over_time(skewscope_run_last_try[30m]) == 0)
            unless skewscope:started < on (pipeline, run_id) group_left ()
            max by (pipeline, run_id) (last_over_time(skewscope_run_declared_timestamp_seconds{final="true"}[30m]))

        # From when a try's failure needs a person: once a rerun would miss the deadline if the scheduler
        # will retry, and else at once. Absent without a deadline, and for a run that may not page.
        - record: skewscope:failure_pages_from
          expr: |
            (skewscope:deadline - skewscope:rerun_seconds and skewscope:will_retry or skewscope:deadline * 0)
            unless on (pipeline, run_id, app_id) last_over_time(skewscope_run_may_page[30m]) == 0

        - record: skewscope:failure_pages
          expr: time() - skewscope:failure_pages_from > 0

        # Seconds since a driver stopped, if nothing has retried it. It stays for half an hour after its
        # last word, and for half an hour after its failure begins to need a person.
        - record: skewscope:undone
          expr: |
            time() - (skewscope:stopped unless skewscope:retried)
            and (time() - skewscope:stopped < 30 * 60 or skewscope:failure_pages < 30 * 60)

        - record: skewscope:failed
          expr: skewscope:undone and on (pipeline, run_id, app_id) skewscope:ended{outcome="failed"}

        # It ended without saying how, or Databricks took it away while Spark had nothing to do.
        - record: skewscope:undeclared
          expr: |
            skewscope:stopped
            and on (pipeline, run_id, app_id) skewscope_application_ending{reason=~"undeclared|idle"}
            unless on (pipeline, run_id, app_id) skewscope:ended{outcome="failed"}

        - record: skewscope:silent
          expr: skewscope:undone > 2 * 60 unless on (pipeline, run_id, app_id) (skewscope:ended or skewscope:undeclared)

        # Tries whose silence means a crash. A pushing driver always reports its end, and its series outlast
        # it. A scraped one just goes, so it must have been late, and not about to finish.
        - record: skewscope:crashed
          expr: |
            skewscope:silent and on (pipeline, run_id, app_id) (
              skewscope_agent_heartbeat_timestamp_seconds
              or
              (last_over_time(skewscope_sla_at_risk[30m]) == 1 or last_over_time(skewscope_sla_breached[30m]) == 1)
              and on (pipeline, run_id, app_id)
              last_over_time(skewscope_forecast_finish_timestamp_seconds{bound="early"}[30m])
                > on (pipeline, run_id, app_id) group_left () (skewscope:driver + 1 * 60)
            )

        # Pipelines that had a query at risk on a shared server when that fell silent.
        - record: skewscope:lost_with_server
          expr: |
            time() - (skewscope:last_heard unless skewscope:driver)
            and on (run_id, app_id) skewscope:silent
            and on (pipeline, run_id, app_id)
            (last_over_time(skewscope_sla_at_risk[30m]) == 1 or last_over_time(skewscope_sla_certain_miss[30m]) == 1)

        # ---- 4. What the alerts' text looks up. It speaks of each run's latest try.

        - record: skewscope:latest_try
          expr: topk by (pipeline, run_id) (1, skewscope:last_heard)

        # The time range of a dashboard's link, in milliseconds. A run that goes on gets as long again
        # as it has run, and at least half an hour.
        - record: skewscope:link_from
          expr: |
            1000 * floor(
              skewscope:latest_try * 0 + on (run_id, app_id) group_left () min by (run_id, app_id) (skewscope:started) - 5 * 60
              or skewscope:latest_try - 6 * 60 * 60
            )

        - record: skewscope:link_to
          expr: |
            1000 * ceil(
              skewscope:latest_try + clamp_min(skewscope:latest_try - skewscope:link_from / 1000, 30 * 60) and skewscope:live
              or skewscope:latest_try + 5 * 60
            )

        - record: skewscope:seconds_left
          expr: round(skewscope:deadline - time()) and skewscope:latest_try

        - record: skewscope:risk
          expr: group by (pipeline, run_id, app_id, kind, reason, deadline, finish, why, advice) (skewscope_sla_risk) and on (pipeline, run_id, app_id) skewscope:latest_try

        - record: skewscope:ending
          expr: |
            group by (pipeline, run_id, app_id, reason, state, stage_id) (skewscope_application_ending)
            and on (pipeline, run_id, app_id) skewscope:latest_try

        - record: skewscope:report
          expr: |
            group by (pipeline, run_id, app_id, report) (
              skewscope_report_stored or on (pipeline, run_id, app_id) last_over_time(skewscope_report_stored[30m])
            )
            and on (pipeline, run_id, app_id) skewscope:latest_try

        # For the next two rules: a finding of any pipeline on a shared server also holds up the server's own.
        - record: skewscope:server
          expr: topk by (run_id, app_id) (1, group by (pipeline, run_id, app_id) (skewscope:driver))

        - record: skewscope:costliest
          expr: |
            topk by (pipeline, run_id, app_id) (1,
              max by (pipeline, run_id, app_id, kind, reason) (skewscope_finding_lost_seconds{severity="warning"})
              or
              max by (run_id, app_id, kind, reason) (
                skewscope_finding_lost_seconds{severity="warning"} unless on (pipeline, run_id, app_id) skewscope:driver
              ) * on (run_id, app_id) group_left (pipeline) skewscope:server
            )
            and on (pipeline, run_id, app_id) skewscope:latest_try

        - record: skewscope:fix
          expr: |
            (
              group by (pipeline, run_id, app_id, kind, reason, settings, why) (skewscope_finding_fix{severity="warning"})
              or on (pipeline, run_id, app_id, kind, reason)
              group by (run_id, app_id, kind, reason, settings, why) (
                skewscope_finding_fix{severity="warning"} unless on (pipeline, run_id, app_id) skewscope:driver
              ) * on (run_id, app_id) group_left (pipeline) skewscope:server
            )
            and on (pipeline, run_id, app_id) skewscope:latest_try

        # ---- 5. The alerts. A page never steps down to a ticket, and a ticket goes on when a page joins it.

        # It begins before the deadline, and lasts through any doubt and through the breach.
        - alert: SkewscopeSlaAtRisk
          expr: |
            skewscope:run and on (pipeline, run_id) (
              skewscope:certain_miss unless skewscope:breached
              or
              (skewscope:certain_miss or skewscope:at_risk)
              and on (pipeline, run_id) ALERTS{alertname="SkewscopeSlaAtRisk", severity="page"}
            )
          # Outlasts a missed scrape, and the wait for SkewscopeDriverVanished: a crash is no recovery.
          keep_firing_for: 3m
          labels:
            severity: page
          annotations: &late
            summary: >-
              {{ $labels.pipeline }} will miss {{ with printf "skewscope:risk{pipeline=%q,run_id=%q}" $labels.pipeline $labels.run_id | query }}{{ or (. | first | label "deadline") "its deadline" }}
              {{- with . | first | label "finish" }}: expected {{ . }}{{ end }}{{ else }}its deadline{{ end }}
            cause: >-
              {{ with printf "skewscope:risk{pipeline=%q,run_id=%q,why!=''}" $labels.pipeline $labels.run_id | query }}{{ . | first | label "why" }}
              {{- else }}The run's report says where the time went.{{ end }}
            time_left: &time_left >-
              {{ with printf "skewscope:seconds_left{pipeline=%q,run_id=%q}" $labels.pipeline $labels.run_id | query -}}
              {{ $left := . | first | value -}}
              {{ humanizeDuration $left | reReplaceAll "^-" "" }} {{ if ge $left 0.0 }}to{{ else }}past{{ end }} the deadline
              {{- else }}No deadline is set.{{ end }}
            action: >-
              {{ with printf "skewscope:risk{pipeline=%q,run_id=%q,advice!=''}" $labels.pipeline $labels.run_id | query }}{{ . | first | label "advice" }}
              {{- else }}Warn those who need the output.{{ end }}
            fix: >-
              {{ with printf "skewscope:fix{pipeline=%q,run_id=%q} and on (pipeline, run_id, app_id, kind, reason) skewscope:risk" $labels.pipeline $labels.run_id | query -}}
              {{ with . | first | label "settings" }}Set {{ . }} {{ if match "^spark.sql.extensions=" . }}when you submit the job. The query needs no change.{{ else }}as the report shows, so that no other query changes.{{ end }}{{ else }}The run's report describes the fix.{{ end }}
              {{- else }}No fix is known for most of the delay.{{ end }}
            finding_url: >-
              {{ with printf "skewscope:risk{pipeline=%q,run_id=%q,kind!='none'}" $labels.pipeline $labels.run_id | query -}}
              {{ query "skewscope:links" | first | label "runbooks" | reReplaceAll "[^/]+$" "findings" -}}
              /{{ . | first | label "kind" }}.md#{{ . | first | label "reason" }}
              {{- end }}
            runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeSlaAtRisk.md'
            # A page about a running job is read at once, so its range ends at the present.
            dashboard_url: &live_dashboard >-
              {{ query "skewscope:links" | first | label "grafana" -}}
              /d/skewscope-run?var-pipeline={{ urlquery $labels.pipeline }}&var-app_id=
              {{- with printf "skewscope:latest_try{pipeline=%q,run_id=%q}" $labels.pipeline $labels.run_id | query -}}
              {{ . | first | label "app_id" | urlquery }}{{ end }}&var-run_id={{ urlquery $labels.run_id }}
              {{- with printf "skewscope:link_from{pipeline=%q,run_id=%q}" $labels.pipeline $labels.run_id | query -}}
              &from={{ . | first | value | printf "%.0f" }}{{ end }}&to=now
            report_url: &report >-
              {{ with printf "skewscope:report{pipeline=%q,run_id=%q}" $labels.pipeline $labels.run_id | query -}}
              {{ query "skewscope:links" | first | label "reports" -}}
              /{{ . | first | label "report" | urlquery | reReplaceAll "[+]" "%20" | reReplaceAll "%2F" "/" }}.html
              {{- end }}

        # It does not begin once the run has paged.
        - alert: SkewscopeSlaAtRisk
          expr: |
            skewscope:run and on (pipeline, run_id) skewscope:at_risk
            unless on (pipeline, run_id) (
              ALERTS{alertname="SkewscopeSlaAtRisk", severity="page"}
              unless on (pipeline, run_id) ALERTS{alertname="SkewscopeSlaAtRisk", severity="ticket", alertstate="firing"}
            )
          for: 1m
          keep_firing_for: 3m
          labels:
            severity: ticket
          annotations:
            <<: *late
            summary: >-
              {{ $labels.pipeline }} may miss {{ with printf "skewscope:risk{pipeline=%q,run_id=%q}" $labels.pipeline $labels.run_id | query }}{{ or (. | first | label "deadline") "its deadline" }}
              {{- with . | first | label "finish" }}: expected {{ . }}{{ end }}{{ else }}its deadline{{ end }}
            dashboard_url: &dashboard >-
              {{ query "skewscope:links" | first | label "grafana" -}}
              /d/skewscope-run?var-pipeline={{ urlquery $labels.pipeline }}&var-app_id=
              {{- with printf "skewscope:latest_try{pipeline=%q,run_id=%q}" $labels.pipeline $labels.run_id | query -}}
              {{ . | first | label "app_id" | urlquery }}{{ end }}&var-run_id={{ urlquery $labels.run_id }}
              {{- with printf "skewscope:link_from{pipeline=%q,run_id=%q}" $labels.pipeline $labels.run_id | query -}}
              &from={{ . | first | value | printf "%.0f" }}{{ end }}
              {{- with printf "skewscope:link_to{pipeline=%q,run_id=%q}" $labels.pipeline $labels.run_id | query -}}
              &to={{ . | first | value | printf "%.0f" }}{{ end }}

        # A late query that has ended is still breached, but its skewscope_sla_certain_miss is back to 0.
        - alert: SkewscopeSlaBreached
          expr: skewscope:run and on (pipeline, run_id) (skewscope:breached and skewscope:certain_miss)
          keep_firing_for: 3m
          labels:
            severity: page
          annotations:
            <<: *late
            summary: >-
              {{ $labels.pipeline }} is still running, and has missed {{ with printf "skewscope:risk{pipeline=%q,run_id=%q}" $labels.pipeline $labels.run_id | query }}{{ or (. | first | label "deadline") "its deadline" }}
              {{- with . | first | label "finish" }}: expected {{ . }}{{ end }}{{ else }}its deadline{{ end }}
            runbook_url: &breached_runbook '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeSlaBreached.md'

        # The follow-up. It also catches a run that was late by less than one scrape.
        - alert: SkewscopeSlaBreached
          expr: skewscope:run and on (pipeline, run_id) skewscope:breached
          keep_firing_for: 15m
          labels:
            severity: ticket
          annotations:
            <<: &of_run
              time_left: *time_left
              dashboard_url: *dashboard
              report_url: *report
            summary: "{{ $labels.pipeline }} missed its deadline"
            cause: &costliest_cause >-
              {{ with printf "topk(1, skewscope_sla_delay_seconds{pipeline=%q,run_id=%q,headline!=''} > 0 and on (pipeline, run_id, app_id) skewscope:latest_try)" $labels.pipeline $labels.run_id | query -}}
              Against the usual run, the main cause is {{ . | first | label "headline" }}. {{ end -}}
              {{ with printf "skewscope:fix{pipeline=%q,run_id=%q,why!=''} and on (pipeline, run_id, app_id, kind, reason) skewscope:costliest" $labels.pipeline $labels.run_id | query -}}
              {{ . | first | label "why" }} The report says how much of the delay that explains.
              {{- else }}The run's report says where the time went.{{ end }}
            action: Remove the cause before the next run.
            fix: &costliest_fix >-
              {{ with printf "skewscope:fix{pipeline=%q,run_id=%q} and on (pipeline, run_id, app_id, kind, reason) skewscope:costliest" $labels.pipeline $labels.run_id | query -}}
              {{ with . | first | label "settings" }}Set {{ . }} {{ if match "^spark.sql.extensions=" . }}when you submit the job. The query needs no change.{{ else }}as the report shows, so that no other query changes.{{ end }}{{ else }}The run's report describes the fix.{{ end }}
              {{- else }}No fix is known.{{ end }}
            finding_url: &costliest_url >-
              {{ with printf "skewscope:costliest{pipeline=%q,run_id=%q}" $labels.pipeline $labels.run_id | query -}}
              {{ query "skewscope:links" | first | label "runbooks" | reReplaceAll "[^/]+$" "findings" -}}
              /{{ . | first | label "kind" }}.md#{{ . | first | label "reason" }}
              {{- end }}
            runbook_url: *breached_runbook

        # It counts runs at risk, which come before their pages, and outlasts the pages of runs that recover.
        # A shared server counts once, however many of its pipelines are late.
        - alert: SkewscopeManyPipelinesLate
          expr: |
            count(group by (pipeline) (skewscope:late and skewscope:driver
              or skewscope:server and on (run_id, app_id) (skewscope:late unless skewscope:driver))) >= 5
            and on () ALERTS{alertname=~"SkewscopeSlaAtRisk|SkewscopeSlaBreached", severity="page"}
          keep_firing_for: 10m
          labels:
            severity: page
          annotations:
            summary: "{{ $value }} pipelines are running late at once"
            cause: Most likely something that they share, such as the cluster, its queue or the storage.
            action: Look at the platform first. Meanwhile the teams of these pipelines are not paged for being late.
            runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeManyPipelinesLate.md'
            dashboard_url: &fleet_dashboard >-
              {{ query "skewscope:links" | first | label "grafana" -}}
              /d/skewscope-fleet?from={{ query "1000 * floor(vector(time() - 6 * 60 * 60))" | first | value | printf "%.0f" -}}
              &to={{ query "1000 * floor(vector(time() + 60 * 60))" | first | value | printf "%.0f" }}

        - alert: SkewscopeHotPartitionFailing
          expr: |
            group without (app_id) (
              skewscope:news{kind="skew_failure"} and on (pipeline, run_id) (
                skewscope:failure_pages and skewscope:latest_try
                or (skewscope:last_heard unless skewscope:driver) and on (run_id, app_id) (skewscope:failure_pages and skewscope:driver)
                or ALERTS{alertname="SkewscopeHotPartitionFailing", severity="page"}
              )
            )
          keep_firing_for: 15m
          labels:
            severity: page
          annotations: &failing
            summary: "{{ $labels.pipeline }} is failing on a hot partition"
            cause: &finding_cause >-
              {{ with printf "skewscope:fix{pipeline=%q,run_id=%q,kind=%q,reason=%q,why!=''}" $labels.pipeline $labels.run_id $labels.kind $labels.reason | query -}}
              {{ . | first | label "why" }}{{ else }}{{ $labels.kind }}/{{ $labels.reason }}{{ end }}
            time_left: *time_left
            action: Rerun with the fix. A retry without it reads the same partition and fails again.
            fix: &finding_fix >-
              {{ with printf "skewscope:fix{pipeline=%q,run_id=%q,kind=%q,reason=%q}" $labels.pipeline $labels.run_id $labels.kind $labels.reason | query -}}
              {{ with . | first | label "settings" }}Set {{ . }} {{ if match "^spark.sql.extensions=" . }}when you submit the job. The query needs no change.{{ else }}as the report shows, so that no other query changes.{{ end }}{{ else }}The run's report describes the fix.{{ end }}
              {{- else }}No fix is known.{{ end }}
            finding_url: &finding_url >-
              {{ query "skewscope:links" | first | label "runbooks" | reReplaceAll "[^/]+$" "findings" -}}
              /{{ $labels.kind }}.md#{{ $labels.reason }}
            runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeHotPartitionFailing.md'
            dashboard_url: *live_dashboard
            report_url: *report

        # It does not begin once the run has paged.
        - alert: SkewscopeHotPartitionFailing
          expr: |
            group without (app_id) (skewscope:news{kind="skew_failure"})
            unless on (pipeline, run_id) (
              ALERTS{alertname="SkewscopeHotPartitionFailing", severity="page"}
              unless on (pipeline, run_id) ALERTS{alertname="SkewscopeHotPartitionFailing", severity="ticket"}
            )
          keep_firing_for: 15m
          labels:
            severity: ticket
          annotations: *failing

        - alert: SkewscopeRunFailed
          expr: skewscope:run and on (pipeline, run_id) (skewscope:failed and skewscope:failure_pages)
          # The cluster manager may start another attempt by itself.
          for: 1m
          labels:
            severity: page
          annotations: &failed
            <<: *of_run
            summary: >-
              {{ $labels.pipeline }} has failed
              {{- with printf "skewscope:ending{pipeline=%q,run_id=%q,stage_id!=''}" $labels.pipeline $labels.run_id | query }} in stage {{ . | first | label "stage_id" }}{{ end }}
            cause: >-
              {{ with printf "skewscope:ending{pipeline=%q,run_id=%q}" $labels.pipeline $labels.run_id | query -}}
              {{ $how := . | first | label "reason" -}}
              {{ if eq $how "signal" }}Its driver was killed. {{ else if eq $how "exception" }}Its driver ended with an error. {{ end -}}
              {{ end -}}
              {{ if printf "skewscope:declared{pipeline=%q,run_id=%q} and ignoring (outcome) skewscope:latest_try" $labels.pipeline $labels.run_id | query -}}
              The scheduler declared that it had failed. {{ else if printf "skewscope:ending{pipeline=%q,run_id=%q,reason='declared'}" $labels.pipeline $labels.run_id | query -}}
              The job declared that it had failed. {{ end -}}
              {{ with printf "skewscope_application_exit_code{pipeline=%q,run_id=%q} != 0 and on (pipeline, run_id, app_id) skewscope:latest_try" $labels.pipeline $labels.run_id | query -}}
              The exit code was {{ . | first | value }}. {{ end -}}
              {{ if printf "skewscope:will_retry{pipeline=%q,run_id=%q} and skewscope:latest_try" $labels.pipeline $labels.run_id | query -}}
              The scheduler will try again, but too late for the deadline.
              {{- else }}No retry is known to follow.{{ end }}
            action: Read the error in the report or the driver's log before you rerun it. Warn those who need the output.
            runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeRunFailed.md'

        - alert: SkewscopeRunFailed
          expr: skewscope:run and on (pipeline, run_id) (skewscope:failed unless skewscope:failure_pages_from unless skewscope:will_retry)
          for: 1m
          labels:
            severity: ticket
          annotations: *failed

        - alert: SkewscopeOutcomeUnknown
          expr: skewscope:run and on (pipeline, run_id) (skewscope:undone < 30 * 60 and skewscope:undeclared and skewscope:failure_pages_from)
          # The scheduler may yet declare it.
          for: 2m
          labels:
            severity: ticket
          annotations:
            <<: *of_run
            summary: "{{ $labels.pipeline }} has ended, and did not say whether it succeeded"
            cause: >-
              {{ if printf "skewscope:ending{pipeline=%q,run_id=%q,state='finished'}" $labels.pipeline $labels.run_id | query -}}
              Spark finished all its work,{{ else }}Spark's last work failed or was cut off,{{ end }}
              and the agent cannot see how this kind of job exits.
            action: Ask the scheduler how the run ended.
            fix: End the job with spark.sql("SET spark.skewscope.run.outcome=succeeded").
            runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeOutcomeUnknown.md'

        - alert: SkewscopeDriverVanished
          expr: skewscope:run and on (pipeline, run_id) ((skewscope:crashed or skewscope:lost_with_server) and skewscope:failure_pages)
          # After an outage of Prometheus or the gateway, live drivers get the time to be heard again.
          for: 30s
          labels:
            severity: page
          annotations: &vanished
            <<: *of_run
            summary: "The driver of {{ $labels.pipeline }} vanished mid-run"
            cause: >-
              No metrics have come from it
              {{- with printf "round(time() - skewscope:latest_try{pipeline=%q,run_id=%q})" $labels.pipeline $labels.run_id | query }} for {{ . | first | value | humanizeDuration }}{{ end -}}
              , and it did not report that it had ended.
            action: Ask the cluster manager whether it still runs. If not, rerun it.
            runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeDriverVanished.md'

        - alert: SkewscopeDriverVanished
          expr: |
            skewscope:run and on (pipeline, run_id) (
              skewscope:silent and on (pipeline, run_id, app_id) skewscope_application_running
              unless skewscope:failure_pages_from unless skewscope:will_retry
            )
          for: 30s
          labels:
            severity: ticket
          annotations: *vanished

        # The runs that have paged, remembered while their deadline is less than 13 hours past.
        - record: skewscope:paged
          expr: |
            max by (pipeline, run_id) (skewscope_run_due_timestamp_seconds)
            and on (pipeline, run_id) (ALERTS{alertname=~"Skewscope.+", severity="page", alertstate="firing"} or skewscope_run_may_page == 0)
            or last_over_time(skewscope:paged[2h]) > time() - 13 * 60 * 60

        # For Alertmanager alone, where it holds SkewscopeOverdue back during the twelve hours that this lasts.
        - alert: SkewscopeAlreadyReported
          expr: |
            (skewscope:run or on (pipeline, run_id) skewscope:paged)
            and on (pipeline, run_id) (time() - skewscope:paged > 0 < 13 * 60 * 60)
          labels:
            severity: none
          annotations:
            summary: "{{ $labels.pipeline }} needs no further page for this deadline"
            runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeAlreadyReported.md'

        - alert: SkewscopeRunOverrunning
          expr: skewscope:run and on (pipeline, run_id) (skewscope_run_overrunning == 1 and on (pipeline, run_id, app_id) skewscope:live)
          for: 1m
          keep_firing_for: 3m
          labels:
            severity: ticket
          annotations:
            <<: *of_run
            summary: >-
              {{ $labels.pipeline }} is heading far past its usual
              {{ with printf "skewscope_run_usual_seconds{pipeline=%q,run_id=%q} and on (pipeline, run_id, app_id) skewscope:latest_try" $labels.pipeline $labels.run_id | query -}}
              {{ . | first | value | humanizeDuration }}{{ else }}time{{ end }}
            cause: *costliest_cause
            action: Wait, unless someone needs the output. Remove the cause before the next run.
            fix: *costliest_fix
            finding_url: *costliest_url
            runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeRunOverrunning.md'

        - alert: SkewscopeUnhandledSkew
          expr: group without (app_id) (skewscope:news{kind="unhandled_skew"})
          keep_firing_for: 15m
          labels:
            severity: ticket
          annotations:
            <<: &of_finding
              cause: *finding_cause
              fix: *finding_fix
              finding_url: *finding_url
              time_left: *time_left
              dashboard_url: *dashboard
              report_url: *report
            summary: "A hot partition that AQE did not split has held up {{ $labels.pipeline }}"
            action: &fix_later Apply the report's fix before the next run.
            runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeUnhandledSkew.md'

        - alert: SkewscopeStraggler
          expr: group without (app_id) (skewscope:news{kind="straggler", reason!="slow_executor"})
          keep_firing_for: 15m
          labels:
            severity: ticket
          annotations:
            <<: *of_finding
            summary: "A few slow tasks have held up {{ $labels.pipeline }}"
            action: *fix_later
            runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeStraggler.md'

        - alert: SkewscopeTooFewTasks
          expr: group without (app_id) (skewscope:news{kind="too_few_tasks"})
          keep_firing_for: 15m
          labels:
            severity: ticket
          annotations:
            <<: *of_finding
            summary: "A stage with too few tasks to use the executors has held up {{ $labels.pipeline }}"
            action: *fix_later
            runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeTooFewTasks.md'

        - alert: SkewscopeWastedWork
          expr: group without (app_id) (skewscope:news{kind="wasted_work"})
          keep_firing_for: 15m
          labels:
            severity: ticket
          annotations:
            <<: *of_finding
            summary: "Wasted work has held up {{ $labels.pipeline }}"
            action: *fix_later
            runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeWastedWork.md'

        - alert: SkewscopeDelay
          expr: group without (app_id) (skewscope:news{kind="delay"})
          keep_firing_for: 15m
          labels:
            severity: ticket
          annotations:
            <<: *of_finding
            summary: >-
              A wait for {{ if eq $labels.reason "no_executors" }}executors{{ else if eq $labels.reason "queued" }}another job{{ else }}the driver{{ end }}
              has held up {{ $labels.pipeline }}
            action: >-
              {{ if eq $labels.reason "no_executors" }}Find out now why the cluster manager is slow to give it executors.
              {{- else }}Apply the report's fix before the next run.{{ end }}
            runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeDelay.md'

        - alert: SkewscopeSlowExecutor
          expr: group without (app_id) (skewscope:news{kind="straggler", reason="slow_executor"})
          keep_firing_for: 15m
          labels:
            severity: ticket
          annotations:
            <<: *of_run
            summary: "A slow executor has held up {{ $labels.pipeline }}"
            cause: *finding_cause
            action: Have the machine checked. The report names the executor and its host.
            fix: Set spark.speculation=true, so that its tasks are also tried elsewhere.
            finding_url: *finding_url
            runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeSlowExecutor.md'

        - alert: SkewscopeSkewGrowing
          expr: |
            group without (job, instance, slot, pod, namespace, container, endpoint, service, app_id) (skewscope_drift == 1 and on (pipeline, run_id, app_id) skewscope:heard)
            and ignoring (trend) skewscope:run
          keep_firing_for: 15m
          labels:
            severity: ticket
          annotations:
            summary: "Skew in {{ $labels.pipeline }} is getting worse from run to run"
            cause: >-
              {{ if eq $labels.trend "split_lost" }}A skewed partition that used to be split no longer is.
              {{- else }}A hot partition keeps growing.{{ end }}
            time_left: *time_left
            action: *fix_later
            fix: *costliest_fix
            finding_url: *costliest_url
            runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeSkewGrowing.md'
            dashboard_url: '{{ query "skewscope:links" | first | label "grafana" }}/d/skewscope-pipeline?var-pipeline={{ urlquery $labels.pipeline }}'
            report_url: *report

        - alert: SkewscopeAgentBlind
          expr: |
            group without (job, instance, slot, pod, namespace, container, endpoint, service, app_id) (
              skewscope_agent_capability_off == 1 and on (pipeline, run_id, app_id) skewscope:heard
              or
              skewscope:faults unless skewscope:faults <= last_over_time(skewscope:faults[2m] offset 1m)
              or
              skewscope_agent_heartbeat_timestamp_seconds - skewscope_agent_watermark_timestamp_seconds > 5 * 60
              and on (pipeline, run_id, app_id) skewscope:live
            )
            and ignoring (component) skewscope:run
          keep_firing_for: 15m
          labels:
            severity: ticket
          annotations:
            <<: *of_run
            summary: "Skewscope cannot see all of {{ $labels.pipeline }}"
            cause: >-
              {{ with $labels.component }}The agent's {{ . }} part is off or failing.
              {{- else }}Spark's listener bus or the agent's own queue is dropping events or lagging.{{ end }}
            action: Wait; the job is not affected, but its other alerts may not come.
            fix: >-
              {{ if $labels.component }}Search the driver's log for Skewscope's warnings to find the error.
              {{- else }}If the driver's log says "Dropping event from queue", raise
              spark.scheduler.listenerbus.eventqueue.capacity.{{ end }}
            runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeAgentBlind.md'

        - alert: SkewscopeMisconfigured
          expr: |
            group without (job, instance, slot, pod, namespace, container, endpoint, service, app_id) (
              (
                skewscope_agent_errors_total{component="policy"} > 0
                or ignoring (component) label_replace(skewscope_sla_misconfigured == 1, "component", "sla", "", "")
                or ignoring (component) skewscope_agent_errors_total{component=~"settings|store"} > 0
              )
              and on (pipeline, run_id, app_id) skewscope:heard
            )
            and ignoring (component) skewscope:run
          keep_firing_for: 15m
          labels:
            severity: ticket
          annotations:
            <<: *of_run
            summary: "Skewscope is misconfigured for {{ $labels.pipeline }}"
            cause: >-
              {{ if eq $labels.component "sla" }}An SLA setting is bad, so a missed deadline may page nobody.
              {{- else if eq $labels.component "policy" }}The policy file is missing or has a mistake, so deadlines and teams may be lost.
              {{- else if eq $labels.component "store" }}The report cannot be written under spark.skewscope.dir.
              {{- else }}A spark.skewscope setting is bad or unknown.{{ end }}
            action: *fix_later
            fix: Correct the setting or file that Skewscope's warning in the driver's log names.
            runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeMisconfigured.md'

        - alert: SkewscopeGatewayDown
          expr: up{job=~".*pushgateway.*"} == 0
          for: 5m
          labels:
            severity: ticket
          annotations:
            summary: Prometheus cannot reach the Pushgateway at {{ $labels.instance }}
            cause: It is down, or too slow to be scraped.
            action: Restart it or repair the network. Until then, pipelines that push to it raise no new alerts.
            runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeGatewayDown.md'
            dashboard_url: *fleet_dashboard
