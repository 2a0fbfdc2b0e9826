import css from './Progress.module.css'

/** Work of unknown length, in one line. */
export function Progress({ children }: { children: string }) {
  return <span role="status" className={css.progress}>{children}</span>
}
