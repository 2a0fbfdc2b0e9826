/** Whether the user wants this browser to notify them. The browser's permission alone may be another plugin's doing. */
import { createBrowserStore } from '../browser-store.ts'

const KEY = 'great-plan/3/notify'
const store = createBrowserStore()

export type Consent = 'on' | 'off' | 'blocked' | 'unsupported'

export const consent = {
  subscribe: store.subscribe,

  getSnapshot(): Consent {
    if (!globalThis.isSecureContext || !('Notification' in globalThis)) return 'unsupported'
    if (Notification.permission === 'denied') return 'blocked'
    return Notification.permission === 'granted' && store.shared<boolean>(KEY) ? 'on' : 'off'
  },

  /** Call it from a click, or the browser will not ask. */
  async set(on: boolean) {
    store.setShared(KEY, on && (await Notification.requestPermission()) === 'granted')
  },
}
