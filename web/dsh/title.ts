import type { Dispose, Observable } from './port.ts'

/** Puts a count before the page's title, as in "(2) DSH". DSH has no service for it, and rewrites the title itself. */
export function countInTitle(count: Observable<number>): Dispose {
  let plain = document.title
  let written = plain

  function write(number: number) {
    if (document.title !== written) plain = document.title
    const title = number > 0 ? `(${number}) ${plain}`.trim() : plain
    if (document.title !== title) document.title = title
    written = document.title
  }

  const update = () => write(count.getSnapshot())
  const observer = new MutationObserver(update)
  observer.observe(document.head, { subtree: true, childList: true, characterData: true })
  const unsubscribe = count.subscribe(update)
  return () => {
    observer.disconnect()
    unsubscribe()
    write(0)
  }
}
