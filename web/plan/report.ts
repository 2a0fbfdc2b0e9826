import type { HostReport } from '../../host/contract.ts'

/** For a bug report, so it is the same in every language. */
export function reportText(host: HostReport, browser: string) {
  const unavailable = host.unavailable.map(({ feature, missing }) => `\n- ${feature}: missing ${missing}`)
  const warnings = host.warnings.map(({ at, message }) => `\n- ${new Date(at).toISOString()} ${message}`)
  return [
    `Great Plan: ${host.pluginVersion}`,
    `DSH: ${host.dshVersion ?? 'unknown'}`,
    `Node: ${host.node} on ${host.platform}`,
    `Browser: ${browser}`,
    `Unavailable:${unavailable.join('') || ' none'}`,
    ...(host.leftToManager
      ? ['Left to dsh-compaction-manager: automatic compaction, compactionMethods, restore_context']
      : []),
    `Warnings:${warnings.join('') || ' none'}`,
  ].join('\n')
}
