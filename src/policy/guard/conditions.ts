import { emptiesOlderBucket, syncsPastUndo, takesOlderBucket } from "./conditions/buckets.ts";
import {
  deletesOlderNamespace,
  removesLastingVolume,
  removesOlderRelease,
  takesAllContainers,
  takesLastingVolumes,
} from "./conditions/containers.ts";
import { leasesMainBranch } from "./conditions/git.ts";
import { killsBroadly } from "./conditions/processes.ts";
import { deletesRemotely, discardsRemoteWork, erasesRemoteDisk, mirrorsPastUndo } from "./conditions/remote-files.ts";
import type { Condition } from "./conditions/scene.ts";
import { changesSystemPermissions, dropsCronJobs } from "./conditions/system.ts";
import { databaseNamedBy, isThrowAway, resetsLastingData } from "./databases/throw-away.ts";

const namesLastingDatabase: Condition = (invocation, scene) =>
  !isThrowAway(databaseNamedBy(invocation), invocation, scene);

/** What a pack's rule needs beyond its words, by the rule's id. */
export const CONDITIONS: Record<string, Condition> = {
  "databases.drop-tool": namesLastingDatabase,
  "databases.clean-restore": namesLastingDatabase,
  "databases.reset": resetsLastingData,
  "cloud.delete-bucket": takesOlderBucket,
  "cloud.empty-bucket": emptiesOlderBucket,
  "cloud.sync-deletes": syncsPastUndo,
  "containers.remove-volume": removesLastingVolume,
  "containers.remove-with-volumes": takesLastingVolumes,
  "containers.remove-all": takesAllContainers,
  "containers.delete-namespace": deletesOlderNamespace,
  "containers.uninstall-release": removesOlderRelease,
  "git-remote.lease-on-main": leasesMainBranch,
  "remote-files.delete": deletesRemotely,
  "remote-files.discard-changes": discardsRemoteWork,
  "remote-files.erase-disk": erasesRemoteDisk,
  "remote-files.mirror": mirrorsPastUndo,
  "system.kill-by-name": killsBroadly,
  "system.crontab": dropsCronJobs,
  "system.permissions": changesSystemPermissions,
};
