/** What the host last said had changed. A browser has six connections to a host, so one window asks for all. */
import type { Cursor, News } from '../../host/contract.ts'
import type { Dispose } from '../dsh/port.ts'
import type { Call } from '../hooks/useCall.ts'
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

export function followNews(call: Call, store: NewsStore): Dispose {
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

  async function ask(after?: News) {
    const request = { after: after && { boot: after.boot, at: after.at } }
    const news = await call('plans.watch', request, signal).catch(() => null)
    if (!signal.aborted) hear(news)
    return news
  }

  async function lead() {
    store.update(heard => ({ ...heard, leads: true }))
    let news = await ask()
    while (!signal.aborted) {
      channel.postMessage(news)
      if (!news) await pause()
      news = await ask(news ?? undefined)
    }
  }

  /** Plain HTTP to another machine has no locks. There every window asks, and none holds a connection. */
  async function poll() {
    for (; !signal.aborted; await pause()) await ask()
  }

  channel.onmessage = ({ data }) => hear(data)
  if (navigator.locks) {
    void ask()
    // It is granted when the window that held it closes.
    navigator.locks.request(CHANNEL, { signal }, lead).catch(error => signal.aborted || reportError(error))
  } else void poll()

  return () => {
    stop.abort()
    channel.close()
  }
}
