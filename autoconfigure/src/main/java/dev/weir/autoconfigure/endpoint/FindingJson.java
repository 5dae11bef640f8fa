package dev.weir.autoconfigure.endpoint;

import dev.weir.Finding;
import dev.weir.PoolSetting;
import java.util.List;

/** A {@link Finding} as JSON. */
record FindingJson(
        String kind,
        String since,
        String evidence,
        String advice,
        List<TaskJson> running,
        List<Finding.NameCount> queued) {

    static FindingJson of(Finding finding, Privacy privacy) {
        return new FindingJson(
                PoolSetting.spell(finding.kind()),
                Json.time(finding.since()),
                finding.evidence(),
                privacy.advice(finding.advice()),
                finding.running().stream()
                        .map(task -> TaskJson.of(task, privacy))
                        .toList(),
                finding.queued());
    }
}
