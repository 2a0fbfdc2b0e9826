import css from './Progress.module.css'

export function Spinner() {
  return <span className={css.spinner} />
}

/** Work of unknown length, in one line. */
export function Progress({ children }: { children: string }) {
  return <span role="status" className={css.progress}><Spinner />{children}</span>
}
