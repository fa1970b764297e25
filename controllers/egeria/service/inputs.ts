import { configMapType } from '../../../crds/base/core-types.ts';
import { objectKey } from '../../../crds/base/object.ts';
import type { RuntimeReason } from '../../../crds/base/reasons.ts';
import { ResultError, stall } from '../../../crds/base/result.ts';
import type { EgeriaPlatform } from '../../../crds/egeria-platform/kind.ts';
import type { EgeriaPlatformReason } from '../../../crds/egeria-platform/reasons.ts';
import { collectDocuments } from '../../../engines/egeria/index.ts';
import type { DocumentSource, PlatformInputs } from '../../../engines/egeria/index.ts';
import { mapValues } from '../../../engines/json/paths.ts';
import type { Reader } from '../../../operator/kube/reads/reader.ts';

/** Reads and checks the documents and variables that the spec refers to, and stalls on the first error. */
export async function readInputs(
  platform: EgeriaPlatform,
  image: string,
  read: Reader,
): Promise<Pick<PlatformInputs, 'documents' | 'secretVariables'>> {
  const { namespace } = platform.metadata;
  const sources: DocumentSource[] = [];
  for (const [index, { configMapRef, secretRef }] of (platform.spec.servers ?? []).entries()) {
    const name = { namespace, name: (configMapRef ?? secretRef)?.name ?? '' };
    const kind = configMapRef ? 'ConfigMap' : 'Secret';
    const configMap = configMapRef && (await read.contents(configMapType, name));
    const secret = secretRef && (await read.secret(name));
    const origin = `${kind} ${objectKey(name)} (spec.servers[${index}])`;
    if (!configMap && !secret) {
      const reason: EgeriaPlatformReason | RuntimeReason = `${kind}NotFound`;
      throw new ResultError(stall(reason, `${origin} does not exist. Create it, or correct the reference.`));
    }
    const encoded = configMap?.binaryData ?? secret?.data;
    sources.push({ origin, files: { ...toBytes(configMap?.data, 'utf8'), ...toBytes(encoded, 'base64') } });
  }
  const documents = collectDocuments(sources, platform.spec.autostart ? image : undefined);
  if ('reason' in documents) throw new ResultError(documents);

  const { env = [] } = platform.spec;
  const secretVariables: Record<string, string> = {};
  for (const [index, { name, valueFrom }] of env.entries())
    if (valueFrom)
      secretVariables[name] = await read.secretValue({ namespace, ...valueFrom.secretKeyRef }, `spec.env[${index}]`);
  return { documents, secretVariables };
}

function toBytes(data: Record<string, string> | undefined, encoding: BufferEncoding): Record<string, Buffer> {
  return mapValues(data ?? {}, (value) => Buffer.from(value, encoding));
}
