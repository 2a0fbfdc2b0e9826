/** On a DSH that lacks what the plugin needs, Settings says what is missing and everything else is refused. */
import { DEFAULT_SETTINGS, type Feature, type HostReport, type Reply, type SettingsPage } from '../contract.ts'

const FEATURES: Feature[] = ['review', 'fresh', 'summary', 'instant', 'automatic', 'recall', 'guidance', 'commands']

export function withoutHost(missing: string, about: Omit<HostReport, 'unavailable'>) {
  const host: HostReport = { ...about, unavailable: FEATURES.map(feature => ({ feature, missing })) }
  return async (endpoint: string): Promise<Reply<SettingsPage>> =>
    endpoint === 'settings'
      ? { ok: true, value: { settings: DEFAULT_SETTINGS, remembered: [], storage: null, host } }
      : { ok: false, failure: { code: 'unsupported-host', detail: missing } }
}
