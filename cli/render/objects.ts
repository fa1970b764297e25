import { maskSecrets } from '../../engines/json/masking.ts';
import { isBlocker, mergeCluster, resolveCluster, sharedMachines } from '../../engines/lifecycle/index.ts';
import type { Settings } from '../../engines/lifecycle/index.ts';
import { previewCluster } from '../../engines/upgrade/index.ts';
import { InputError } from '../io/input.ts';
import { note, refuseIfAny } from '../io/messages.ts';
import { toYaml } from '../io/output.ts';
import { readResourceFiles } from '../io/resource-files.ts';
import type { FileFlags } from '../io/resource-files.ts';

export interface RenderFlags extends Settings, FileFlags {
  showInstallConfig?: boolean;
}

export async function render({ filename, recursive, showInstallConfig, ...settings }: RenderFlags): Promise<void> {
  const files = await readResourceFiles({ filename, recursive });
  if (files.clusters.length === 0) throw new InputError(`There is no ClusterLifecycle in ${filename.join(', ')}.`);
  // Suspending delays the objects, and does not change them.
  const profiles = new Map(
    files.profiles.map(({ resource }) => [
      resource.metadata.name,
      { ...resource, spec: { ...resource.spec, suspend: false } },
    ]),
  );
  const errors: string[] = [];
  // Clusters may share a namespace or a manifest, which is printed once.
  const documents = new Set<string>();
  const merged = files.clusters.map(({ resource }) => mergeCluster(resource, (name) => profiles.get(name)));
  const conflicts = sharedMachines(merged.filter(({ state }) => state === 'present'));
  for (const { resource, where } of files.clusters) {
    const missing = resource.spec.profiles?.filter((name) => !profiles.has(name)) ?? [];
    const cluster = resolveCluster(resource, (name) => profiles.get(name));
    if (missing.length > 0)
      errors.push(`${where}: spec.profiles names ${missing.join(', ')}, which no file holds. Add that file with -f.`);
    else if (isBlocker(cluster)) errors.push(`${where}: ${cluster.message}`);
    else if (cluster.state === 'absent')
      note(`${where} has state: absent, and creates nothing. \`fleetwright plan\` shows what it would destroy.`);
    else {
      const rendered = conflicts.get(cluster.name) ?? previewCluster(cluster, settings);
      if (isBlocker(rendered)) {
        errors.push(`${where}: ${rendered.message}`);
        continue;
      }
      for (const warning of rendered.warnings) note(`${where}: ${warning}`);
      // An install-config is the only Secret that the rendering leaves readable.
      for (const object of rendered.objects) documents.add(toYaml([showInstallConfig ? object : maskSecrets(object)]));
    }
  }
  refuseIfAny(errors);
  process.stdout.write([...documents].join('---\n'));
}
