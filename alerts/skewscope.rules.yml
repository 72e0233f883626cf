# Skewscope's alerts, for Prometheus 2.42 or later. docs/alerts.md explains them.
# After a change, run alerts/make-prometheusrule.
#
# Rules aggregate "without", never "by", so that users' own labels reach every alert. An alert is
# about a run: pipeline and run_id. What changes during an incident, such as the app_id of a retry,
# stays out of the labels, where it would make a new alert; the annotations look it up.
# Write a number of seconds as "N * 60", which the tests and the demo scale with the rest.
groups:
  - name: skewscope
    interval: 15s
    rules:
      # Edit these three addresses: they are where the alerts' links point.
      - record: skewscope:links
        expr: vector(1)
        labels:
          runbooks: https://docs.invalid/skewscope/docs/runbooks
          grafana: http://localhost:3000
          reports: https://reports.invalid/skewscope

      # A Pushgateway repeats a driver's last words for ever, so only the heartbeat tells their age.
      - record: skewscope:heard
        expr: time() - skewscope_agent_heartbeat_timestamp_seconds < 2 * 60

      - record: skewscope:live
        expr: skewscope:heard and skewscope_application_running == 1

      # Costly findings that are happening or have just happened, however long the application lives.
      - record: skewscope:news
        expr: |
          max without (job, instance, severity) (
            (
              skewscope_finding_active{severity="warning"} > 0
              or
              (
                skewscope_finding_occurrences{severity="warning"}
                unless skewscope_finding_occurrences <= last_over_time(skewscope_finding_occurrences[2m] offset 1m)
              )
            )
            and on (job, instance, app_id) skewscope:heard
          )

      # The application that speaks for each run. A guest, a pipeline that queries have set on a shared
      # server, has no heartbeat of its own.
      - record: skewscope:latest_try
        expr: |
          topk by (pipeline, run_id) (1,
            max by (pipeline, run_id, app_id) (last_over_time(skewscope_agent_heartbeat_timestamp_seconds[30m]))
            or
            group by (pipeline, run_id, app_id) (
              last_over_time(skewscope_sla_state[30m]) or skewscope:news
            ) * on (app_id) group_left () max by (app_id) (last_over_time(skewscope_agent_heartbeat_timestamp_seconds[30m]))
          )

      # The same without guests. What happens to any guest also counts against its host's deadline.
      - record: skewscope:host
        expr: skewscope:latest_try and on (pipeline, app_id) last_over_time(skewscope_agent_heartbeat_timestamp_seconds[30m])

      # From when a try's failure needs a person: always on the last try, else once a rerun would miss.
      # Absent without a deadline, and for a run that may not page.
      - record: skewscope:failure_pages_from
        expr: |
          max by (pipeline, app_id) (
            (
              last_over_time(skewscope_sla_deadline_timestamp_seconds[30m])
              - (
                last_over_time(skewscope_run_usual_seconds[30m])
                or
                last_over_time(skewscope_agent_heartbeat_timestamp_seconds[30m])
                  - last_over_time(skewscope_application_start_timestamp_seconds[30m])
              )
              and last_over_time(skewscope_run_last_try[30m]) == 0
              or last_over_time(skewscope_sla_deadline_timestamp_seconds[30m]) * 0
            )
            unless on (job, instance, app_id) last_over_time(skewscope_run_may_page[30m]) == 0
          )

      # Seconds since a try was last heard, unless it has succeeded or been followed by another. Without
      # run.id, any later application that may page counts as another. A gateway can keep a failed try for
      # longer than the one that followed it, hence the long memory.
      - record: skewscope:undone
        expr: |
          (time() - max without (job, instance) (last_over_time(skewscope_agent_heartbeat_timestamp_seconds[30m])) < 24 * 60 * 60)
          unless on (pipeline, app_id) last_over_time(skewscope_application_end_timestamp_seconds{outcome!="failed"}[30m])
          unless on (pipeline, app_id) (
            max by (pipeline, run_id) (last_over_time(skewscope_application_start_timestamp_seconds[24h]))
            > on (pipeline, run_id) group_right ()
            max by (pipeline, run_id, app_id) (last_over_time(skewscope_application_start_timestamp_seconds[30m]))
          )
          unless on (pipeline, app_id) (
            max by (pipeline) (
              last_over_time(skewscope_application_start_timestamp_seconds[24h])
              and on (pipeline, app_id) label_replace(
                max by (pipeline, run_id) (last_over_time(skewscope_run_may_page[24h])) == 1, "app_id", "$1", "run_id", "(.*)")
            )
            > on (pipeline) group_right ()
            max by (pipeline, app_id) (last_over_time(skewscope_agent_heartbeat_timestamp_seconds[30m]))
          )

      # The same, for half an hour after the last word, or after the time for a rerun has run out.
      - record: skewscope:just_undone
        expr: |
          skewscope:undone < 30 * 60
          or skewscope:undone and on (pipeline, app_id) (time() - skewscope:failure_pages_from > 0 < 30 * 60)

      # YARN's attempts share an app_id, so one that has ended can be live again.
      - record: skewscope:failed
        expr: |
          skewscope:just_undone
          and on (pipeline, app_id) last_over_time(skewscope_application_end_timestamp_seconds[30m])
          unless on (pipeline, app_id) skewscope:live

      - record: skewscope:silent
        expr: skewscope:just_undone > 2 * 60 unless on (pipeline, app_id) (skewscope:heard or skewscope:failed)

      # It never begins after the deadline, but lasts through it, so that the breach need not page again.
      - alert: SkewscopeSlaAtRisk
        expr: |
          max without (job, instance, app_id) (skewscope_sla_certain_miss == 1 and on (job, instance, app_id) skewscope:live)
          unless on (pipeline, run_id) (
            (skewscope_sla_breached == 1 and on (job, instance, app_id) skewscope:live)
            unless on (pipeline, run_id) ALERTS{alertname="SkewscopeSlaAtRisk", severity="page"}
          )
        # Outlasts a missed scrape, and the wait for SkewscopeDriverVanished: a crash is no recovery.
        keep_firing_for: 3m
        labels:
          severity: page
        annotations:
          summary: "{{ $labels.pipeline }} will miss its deadline"
          cause: &sla_cause >-
            {{ with printf "skewscope_sla_risk{kind!='none'} and on (pipeline, app_id) skewscope:latest_try{pipeline=%q,run_id=%q}" $labels.pipeline $labels.run_id | query -}}
            {{ . | first | label "kind" }}/{{ . | first | label "reason" }}
            {{- else }}No skew or straggler is to blame.{{ end }}
          time_left: &time_left >-
            {{ with printf "round(last_over_time(skewscope_sla_deadline_timestamp_seconds{pipeline=%[1]q}[30m]) - time()) and on (app_id) skewscope:latest_try{pipeline=%[1]q,run_id=%q}" $labels.pipeline $labels.run_id | query -}}
            {{ $left := . | first | value -}}
            {{ humanizeDuration $left | reReplaceAll "^-" "" }} {{ if ge $left 0.0 }}to{{ else }}past{{ end }} the deadline
            {{- else }}No deadline is set.{{ end }}
          action: &sla_action >-
            {{ with printf "skewscope_sla_risk and on (pipeline, app_id) skewscope:latest_try{pipeline=%q,run_id=%q}" $labels.pipeline $labels.run_id | query -}}
            {{ $action := . | first | label "action" -}}
            {{ if eq $action "rerun" }}Stop the run and rerun it with the fix, which meets the deadline.
            {{- else if eq $action "wait" }}Wait: a rerun would not do better.
            {{- else }}Neither waiting nor a rerun meets the deadline. Warn those who need the output.{{ end }}
            {{- else }}Warn those who need the output.{{ end }}
          fix: &sla_fix >-
            {{ with printf "(skewscope_finding_fix{pipeline=%[1]q,severity='warning'} or skewscope_finding_fix{severity='warning'} and on (app_id) skewscope:host{pipeline=%[1]q,run_id=%[2]q}) and on (app_id, kind, reason) (skewscope_sla_risk and on (pipeline, app_id) skewscope:latest_try{pipeline=%[1]q,run_id=%[2]q})" $labels.pipeline $labels.run_id | query -}}
            {{ with . | first | label "settings" }}Set {{ . }}{{ else }}The report has it ({{ . | first | label "technique" }}).{{ end }}
            {{- else }}None is known.{{ end }}
          runbook_url: &at_risk_runbook '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeSlaAtRisk.md'
          dashboard_url: &dashboard >-
            {{ query "skewscope:links" | first | label "grafana" -}}
            /d/skewscope-run?var-pipeline={{ urlquery $labels.pipeline }}&var-app_id=
            {{- with printf "skewscope:latest_try{pipeline=%q,run_id=%q}" $labels.pipeline $labels.run_id | query -}}
            {{ . | first | label "app_id" | urlquery }}{{ end }}
          report_url: &report >-
            {{ with printf "last_over_time(skewscope_report_stored{run_id=%[2]q}[30m]) and on (pipeline, app_id) skewscope:latest_try{pipeline=%[1]q,run_id=%q}" $labels.pipeline $labels.run_id | query -}}
            {{ query "skewscope:links" | first | label "reports" -}}
            /{{ . | first | label "report" | urlquery | reReplaceAll "[+]" "%20" | reReplaceAll "%2F" "/" }}.html
            {{- end }}

      - alert: SkewscopeSlaAtRisk
        expr: max without (job, instance, app_id) (skewscope_sla_at_risk == 1 and skewscope_sla_certain_miss == 0 and on (job, instance, app_id) skewscope:live)
        for: 1m
        keep_firing_for: 3m
        labels:
          severity: ticket
        annotations:
          summary: "{{ $labels.pipeline }} may miss its deadline"
          cause: *sla_cause
          time_left: *time_left
          action: *sla_action
          fix: *sla_fix
          runbook_url: *at_risk_runbook
          dashboard_url: *dashboard
          report_url: *report

      # A late query that has ended is still breached, but no longer a certain miss.
      - alert: SkewscopeSlaBreached
        expr: max without (job, instance, app_id) (skewscope_sla_breached == 1 and skewscope_sla_certain_miss == 1 and on (job, instance, app_id) skewscope:live)
        keep_firing_for: 3m
        labels:
          severity: page
        annotations:
          summary: "{{ $labels.pipeline }} is past its deadline and still running"
          cause: *sla_cause
          time_left: *time_left
          action: *sla_action
          fix: *sla_fix
          runbook_url: &breached_runbook '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeSlaBreached.md'
          dashboard_url: *dashboard
          report_url: *report

      # The follow-up. It also catches a run that was late by less than one scrape.
      - alert: SkewscopeSlaBreached
        expr: max without (job, instance, app_id) (skewscope_sla_breached == 1 and on (job, instance, app_id) skewscope:heard)
        keep_firing_for: 15m
        labels:
          severity: ticket
        annotations:
          summary: "{{ $labels.pipeline }} missed its deadline"
          cause: &costliest_cause >-
            {{ with printf "topk(1, skewscope_finding_lost_seconds{severity='warning'} and on (pipeline, app_id) skewscope:latest_try{pipeline=%[1]q,run_id=%[2]q} or skewscope_finding_lost_seconds{severity='warning'} and on (app_id) skewscope:host{pipeline=%[1]q,run_id=%[2]q})" $labels.pipeline $labels.run_id | query -}}
            {{ . | first | label "kind" }}/{{ . | first | label "reason" }}
            {{- else }}No skew or straggler is to blame.{{ end }}
          time_left: *time_left
          action: Remove the cause before the next run.
          fix: &costliest_fix >-
            {{ with printf "skewscope_finding_fix and on (pipeline, app_id, kind, reason, severity) topk(1, skewscope_finding_lost_seconds{severity='warning'} and on (pipeline, app_id) skewscope:latest_try{pipeline=%[1]q,run_id=%[2]q} or skewscope_finding_lost_seconds{severity='warning'} and on (app_id) skewscope:host{pipeline=%[1]q,run_id=%[2]q})" $labels.pipeline $labels.run_id | query -}}
            {{ with . | first | label "settings" }}Set {{ . }}{{ else }}The report has it ({{ . | first | label "technique" }}).{{ end }}
            {{- else }}None is known.{{ end }}
          runbook_url: *breached_runbook
          dashboard_url: *dashboard
          report_url: *report

      # It counts runs at risk, which come before their pages, and outlasts the pages of runs that recover.
      # A shared server counts once, however many of its guests are late.
      - alert: SkewscopeManyPipelinesLate
        expr: |
          count(
            group by (pipeline) (
              skewscope:live
              and on (job, instance, app_id) (skewscope_sla_at_risk == 1 or skewscope_sla_breached == 1)
              unless skewscope_run_may_page == 0
            )
          ) >= 5
          and on () ALERTS{alertname=~"SkewscopeSlaAtRisk|SkewscopeSlaBreached", severity="page"}
        keep_firing_for: 10m
        labels:
          severity: page
        annotations:
          summary: "{{ $value }} pipelines are running late at once"
          cause: Most likely something that they share, such as the cluster, its queue or the storage.
          action: Look at the platform first. The pipelines' own pages for lateness are held back meanwhile.
          runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeManyPipelinesLate.md'
          dashboard_url: &fleet_dashboard '{{ query "skewscope:links" | first | label "grafana" }}/d/skewscope-fleet'

      - record: skewscope:failing_on_deadline
        expr: |
          skewscope:news{kind="skew_failure"} and on (pipeline, app_id) skewscope:failure_pages_from < time()
          or
          skewscope:news{kind="skew_failure"}
          and on (app_id) (skewscope:failure_pages_from < time() and on (pipeline, app_id) skewscope:host)

      - alert: SkewscopeHotPartitionFailing
        expr: max without (app_id) (skewscope:failing_on_deadline)
        keep_firing_for: 15m
        labels:
          severity: page
        annotations: &failing
          summary: "{{ $labels.pipeline }} is failing on a hot partition"
          cause: &finding_cause "{{ $labels.kind }}/{{ $labels.reason }}"
          time_left: *time_left
          action: Rerun with the fix. A plain retry meets the same partition and fails again.
          fix: &finding_fix >-
            {{ with printf "skewscope_finding_fix{kind=%q,reason=%q,severity='warning'} and on (pipeline, app_id) skewscope:latest_try{pipeline=%q,run_id=%q}" $labels.kind $labels.reason $labels.pipeline $labels.run_id | query -}}
            {{ with . | first | label "settings" }}Set {{ . }}{{ else }}The report has it ({{ . | first | label "technique" }}).{{ end }}
            {{- else }}None is known.{{ end }}
          runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeHotPartitionFailing.md'
          dashboard_url: *dashboard
          report_url: *report

      - alert: SkewscopeHotPartitionFailing
        expr: max without (app_id) (skewscope:news{kind="skew_failure"} unless skewscope:failing_on_deadline)
        keep_firing_for: 15m
        labels:
          severity: ticket
        annotations: *failing

      - alert: SkewscopeRunFailed
        expr: max without (app_id) (skewscope:failed and on (pipeline, app_id) skewscope:failure_pages_from < time())
        # The cluster manager may start another attempt by itself.
        for: 1m
        labels:
          severity: page
        annotations: &failed
          summary: "{{ $labels.pipeline }} has failed"
          cause: >-
            {{ with printf "last_over_time(skewscope_run_last_try{pipeline=%[1]q}[30m]) == 0 and on (app_id) skewscope:latest_try{pipeline=%[1]q,run_id=%q}" $labels.pipeline $labels.run_id | query -}}
            The scheduler will try again, but too late for the deadline.
            {{- else }}The scheduler will not try again.{{ end }}
          time_left: *time_left
          action: Find the error in the driver's log, and rerun it. Warn those who need the output.
          runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeRunFailed.md'
          dashboard_url: *dashboard
          report_url: *report

      - alert: SkewscopeRunFailed
        expr: |
          max without (app_id) (
            skewscope:failed
            unless on (pipeline, app_id) skewscope:failure_pages_from
            unless on (pipeline, app_id) last_over_time(skewscope_run_last_try[30m]) == 0
          )
        for: 1m
        labels:
          severity: ticket
        annotations: *failed

      # A pushing driver always says goodbye, so if its series are still there it has crashed. A scraped
      # one does not: it must have been at risk, and not about to finish. The last part is for guests
      # that were at risk when their host fell silent.
      - alert: SkewscopeDriverVanished
        expr: |
          max without (app_id) (
            skewscope:silent
            and on (pipeline, app_id) skewscope:failure_pages_from < time()
            and on (pipeline, app_id) (
              skewscope_agent_heartbeat_timestamp_seconds
              or
              (
                (last_over_time(skewscope_sla_at_risk[30m]) == 1 or last_over_time(skewscope_sla_breached[30m]) == 1)
                and
                last_over_time(skewscope_forecast_finish_timestamp_seconds{bound="early"}[30m])
                  - ignoring (bound) last_over_time(skewscope_agent_heartbeat_timestamp_seconds[30m]) > 1 * 60
              )
            )
          )
          or
          max without (job, instance, app_id) (
            0 * (
              (last_over_time(skewscope_sla_at_risk[30m]) == 1 or last_over_time(skewscope_sla_certain_miss[30m]) == 1)
              unless on (pipeline, app_id) last_over_time(skewscope_agent_heartbeat_timestamp_seconds[30m])
              and on (pipeline, app_id) skewscope:failure_pages_from
            )
            + on (app_id) group_left () max by (app_id) (skewscope:silent)
          )
        # After an outage of Prometheus or the gateway, live drivers get the time to be heard again.
        for: 30s
        labels:
          severity: page
        annotations: &vanished
          summary: "The driver of {{ $labels.pipeline }} vanished mid-run"
          cause: Nothing has been heard from it for {{ humanizeDuration $value }}, and it reported no end.
          time_left: *time_left
          action: Ask the cluster manager whether it still runs. If not, rerun it.
          runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeDriverVanished.md'
          dashboard_url: *dashboard
          report_url: *report

      - alert: SkewscopeDriverVanished
        expr: |
          max without (app_id) (
            skewscope:silent
            and on (pipeline, app_id) skewscope_application_running
            unless on (pipeline, app_id) skewscope:failure_pages_from
            unless on (pipeline, app_id) skewscope_run_last_try == 0
          )
        for: 30s
        labels:
          severity: ticket
        annotations: *vanished

      # For Alertmanager alone, where it holds SkewscopeOverdue back during the twelve hours that this lasts.
      - alert: SkewscopeAlreadyReported
        expr: |
          max without (job, instance, app_id) (
            (time() - skewscope_run_due_timestamp_seconds > 0 < 13 * 60 * 60)
            and on (pipeline, run_id) (
              max_over_time(ALERTS{alertname=~"Skewscope.+", severity="page", alertstate="firing"}[48h])
              or skewscope_run_may_page == 0
            )
          )
        labels:
          severity: none
        annotations:
          summary: "{{ $labels.pipeline }} needs no further page for this deadline"
          runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeAlreadyReported.md'

      - alert: SkewscopeRunOverrunning
        expr: max without (job, instance, app_id) (skewscope_run_overrunning == 1 and skewscope:live)
        for: 1m
        keep_firing_for: 3m
        labels:
          severity: ticket
        annotations:
          summary: >-
            {{ $labels.pipeline }} is heading far past its usual
            {{ with printf "skewscope_run_usual_seconds and on (pipeline, app_id) skewscope:latest_try{pipeline=%q,run_id=%q}" $labels.pipeline $labels.run_id | query -}}
            {{ . | first | value | humanizeDuration }}{{ else }}time{{ end }}
          cause: *costliest_cause
          time_left: *time_left
          action: Wait, unless someone needs the output. Remove the cause before the next run.
          fix: *costliest_fix
          runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeRunOverrunning.md'
          dashboard_url: *dashboard
          report_url: *report

      - alert: SkewscopeUnhandledSkew
        expr: max without (app_id) (skewscope:news{kind="unhandled_skew"})
        keep_firing_for: 15m
        labels:
          severity: ticket
        annotations:
          summary: "A hot partition that AQE did not split is holding up {{ $labels.pipeline }}"
          cause: *finding_cause
          time_left: *time_left
          action: &fix_later Wait for this run, and apply the fix before the next.
          fix: *finding_fix
          runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeUnhandledSkew.md'
          dashboard_url: *dashboard
          report_url: *report

      - alert: SkewscopeStraggler
        expr: max without (app_id) (skewscope:news{kind="straggler", reason!="slow_executor"})
        keep_firing_for: 15m
        labels:
          severity: ticket
        annotations:
          summary: "A few slow tasks are holding up {{ $labels.pipeline }}"
          cause: *finding_cause
          time_left: *time_left
          action: *fix_later
          fix: *finding_fix
          runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeStraggler.md'
          dashboard_url: *dashboard
          report_url: *report

      - alert: SkewscopeSlowExecutor
        expr: max without (app_id) (skewscope:news{kind="straggler", reason="slow_executor"})
        keep_firing_for: 15m
        labels:
          severity: ticket
        annotations:
          summary: "A slow executor is holding up {{ $labels.pipeline }}"
          cause: *finding_cause
          time_left: *time_left
          action: Wait, and have the machine looked at. The report names it.
          fix: Set spark.speculation=true, so that its tasks are also tried elsewhere.
          runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeSlowExecutor.md'
          dashboard_url: *dashboard
          report_url: *report

      - alert: SkewscopeSkewGrowing
        expr: max without (job, instance, app_id) (skewscope_drift == 1 and on (job, instance, app_id) skewscope:heard)
        keep_firing_for: 15m
        labels:
          severity: ticket
        annotations:
          summary: "Skew in {{ $labels.pipeline }} is getting worse from run to run"
          cause: >-
            {{ if eq $labels.trend "split_lost" }}AQE no longer splits a partition that it used to.
            {{- else }}A hot partition keeps growing.{{ end }}
          time_left: *time_left
          action: *fix_later
          fix: *costliest_fix
          runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeSkewGrowing.md'
          dashboard_url: '{{ query "skewscope:links" | first | label "grafana" }}/d/skewscope-pipeline?var-pipeline={{ urlquery $labels.pipeline }}'
          report_url: *report

      - alert: SkewscopeAgentBlind
        expr: |
          max without (job, instance, app_id) (
            (
              skewscope_agent_capability_off{component=~"listener|engine|bus|sizes|plan"} == 1
              or
              (
                skewscope_agent_errors_total{component=~"listener|engine"} > 0
                unless skewscope_agent_errors_total <= last_over_time(skewscope_agent_errors_total[2m] offset 1m)
              )
              or
              (
                skewscope_agent_events_dropped_total > 0
                unless skewscope_agent_events_dropped_total <= last_over_time(skewscope_agent_events_dropped_total[2m] offset 1m)
              )
              or
              skewscope_agent_heartbeat_timestamp_seconds - skewscope_agent_watermark_timestamp_seconds > 5 * 60
            )
            and on (job, instance, app_id) skewscope:heard
          )
        keep_firing_for: 15m
        labels:
          severity: ticket
        annotations:
          summary: "Skewscope cannot see all of {{ $labels.pipeline }}"
          cause: >-
            {{ with $labels.component }}The agent's {{ . }} part is off or failing.
            {{- else }}Spark's listener bus is dropping events or lagging.{{ end }}
          time_left: *time_left
          action: Wait; the job is not affected, but its other alerts may not come.
          fix: >-
            {{ if $labels.component }}The driver's log has the fault.
            {{- else }}Raise spark.scheduler.listenerbus.eventqueue.capacity.{{ end }}
          runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeAgentBlind.md'
          dashboard_url: *dashboard
          report_url: *report

      - alert: SkewscopeMisconfigured
        expr: |
          max without (job, instance, app_id) (
            (
              skewscope_agent_errors_total{component="policy"} > 0
              or ignoring (component)
              label_replace(skewscope_sla_misconfigured == 1, "component", "sla", "", "")
              or ignoring (component)
              skewscope_agent_errors_total{component=~"settings|store"} > 0
            )
            and on (job, instance, app_id) skewscope:heard
          )
        keep_firing_for: 15m
        labels:
          severity: ticket
        annotations:
          summary: "Skewscope is misconfigured for {{ $labels.pipeline }}"
          cause: >-
            {{ if eq $labels.component "sla" }}An SLA setting is bad, so a missed deadline may page nobody.
            {{- else if eq $labels.component "policy" }}The policy file is missing or has a mistake, so deadlines and teams may be lost.
            {{- else if eq $labels.component "store" }}The report cannot be written under spark.skewscope.dir.
            {{- else }}A spark.skewscope setting is bad or unknown.{{ end }}
          time_left: *time_left
          action: *fix_later
          fix: Correct what the driver's log names.
          runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeMisconfigured.md'
          dashboard_url: *dashboard
          report_url: *report

      - alert: SkewscopeGatewayDown
        expr: up{job=~".*pushgateway.*"} == 0
        for: 5m
        labels:
          severity: ticket
        annotations:
          summary: Prometheus cannot reach the Pushgateway at {{ $labels.instance }}
          cause: It is down, or too slow to be scraped.
          action: Bring it back. Until then, pipelines that push to it raise no new alerts.
          runbook_url: '{{ query "skewscope:links" | first | label "runbooks" }}/SkewscopeGatewayDown.md'
          dashboard_url: *fleet_dashboard
