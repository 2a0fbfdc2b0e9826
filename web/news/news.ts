/** What the host last said had changed. One window asks for all those of a browser. */
import type { Cursor, News } from '../../host/contract.ts'
import type { Dispose, WebPort } from '../dsh/port.ts'
import { createCall } from '../hooks/useCall.ts'
import { createStore } from '../store.ts'

const CHANNEL = 'great-plan/news'
const PAUSE_MS = 2000

interface Heard {
  latest?: News
  /** The host did not answer the last request. */
  cutOff: boolean
  /** This window is the one that asks. */
  leads: boolean
}

export const createNews = () => createStore<Heard>({ cutOff: false, leads: false })
export type NewsStore = ReturnType<typeof createNews>

export function isBehind({ boot, at, sessions }: Cursor, news: News): boolean {
  return boot !== news.boot || at < news.since || sessions.some(id => (news.changes[id] ?? 0) > at)
}

export const countNeedingUser = ({ latest }: Heard) => latest?.notable.filter(run => run.needsUser).length ?? 0

const pause = () => new Promise(resolve => setTimeout(resolve, PAUSE_MS))

export function followNews(port: Pick<WebPort, 'call' | 'watch'>, store: NewsStore): Dispose {
  const call = createCall(port)
  const hold = createCall({ call: (_, request) => port.watch(request, signal) })
  const stop = new AbortController()
  const { signal } = stop
  const channel = new BroadcastChannel(CHANNEL)

  /** Null stands for a request that failed. */
  function hear(news: News | null) {
    store.update(heard => {
      const isOld = news?.boot === heard.latest?.boot && news && news.at < heard.latest!.at
      return { ...heard, latest: news && !isOld ? news : heard.latest, cutOff: !news }
    })
  }

  function share(news: News | null) {
    if (signal.aborted) return
    hear(news)
    channel.postMessage(news)
  }

  const ask = () => call('plans.watch', {}, signal).catch(() => null)
  const next = ({ boot, at }: News) => hold('plans.watch', { after: { boot, at } }).catch(() => null)

  /** When a held request breaks off, the next plain one tells whether the host has gone. */
  async function lead() {
    store.update(heard => ({ ...heard, leads: true }))
    for (; !signal.aborted; await pause()) {
      let news = await ask()
      share(news)
      while (news) {
        news = await next(news)
        if (news) share(news)
      }
    }
  }

  /** Plain HTTP to another machine has no locks. There every window asks, and none holds a connection. */
  async function poll() {
    for (; !signal.aborted; await pause()) hear(await ask())
  }

  channel.onmessage = ({ data }) => hear(data)
  if (navigator.locks) {
    void ask().then(hear)
    // It is granted when the window that held it closes.
    navigator.locks.request(CHANNEL, { signal }, lead).catch(error => signal.aborted || reportError(error))
  } else void poll()

  return () => {
    stop.abort()
    channel.close()
  }
}
