import { useState, useSyncExternalStore } from 'react'
import { DialogBody, DialogFrame } from '../../components/controls/DialogFrame.tsx'
import type { Panel, WebPort } from '../port.ts'
import css from './SidebarPanel.module.css'

type Props = Omit<Panel, 'id' | 'order'> & Pick<WebPort, 'language'> & { wide: boolean }

/** rc.8 has no sidebar panels, so a row above Settings opens the panel as a dialog. */
export function SidebarPanel({ label, closeLabel, Icon, Content, language, wide }: Props) {
  const [open, setOpen] = useState(false)
  useSyncExternalStore(language.subscribe, language.getSnapshot)
  return (
    <>
      <button
        type="button"
        className={css.trigger}
        data-wide={wide}
        aria-label={label()}
        aria-haspopup="dialog"
        title={wide ? undefined : label()}
        onClick={() => setOpen(true)}
      >
        <Icon size={wide ? 16 : 18} />
        {wide && label()}
      </button>
      {open && (
        <DialogFrame title={label()} closeLabel={closeLabel()} onClose={() => setOpen(false)}>
          <DialogBody>
            <Content onLeave={() => setOpen(false)} />
          </DialogBody>
        </DialogFrame>
      )}
    </>
  )
}
