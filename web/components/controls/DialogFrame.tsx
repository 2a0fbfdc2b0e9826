import * as Dialog from '@radix-ui/react-dialog'
import { useRef, useState, type KeyboardEvent, type MouseEvent, type ReactNode } from 'react'
import { focusComposer } from '../../dsh/composer.ts'
import { Button, CloseIcon } from '../../dsh/primitives.tsx'
import css from './DialogFrame.module.css'
import { isComposing } from './keys.ts'

interface Props {
  title: string
  closeLabel: string
  /** For a question of a few lines. */
  narrow?: boolean
  /** For a view that fills the window. */
  wide?: boolean
  onClose(): void
  children: ReactNode
}

/** A held key, or one that belongs to an input method. */
function isAccidental(event: globalThis.KeyboardEvent) {
  return event.repeat || isComposing(event)
}

/** Escape closes a field that takes it, and leaves the dialog open. */
const isTaken = ({ target }: Event) => target instanceof Element && target.matches('[data-takes-escape]')

function ignoreHeldActivation(event: KeyboardEvent) {
  const activates = event.key === 'Enter' || event.key === ' '
  if (activates && event.target instanceof HTMLButtonElement && isAccidental(event.nativeEvent)) event.preventDefault()
}

/** A modal in DSH's style, open for as long as it is mounted. Focus starts on the frame, never on a control. */
export function DialogFrame({ title, closeLabel, narrow, wide, onClose, children }: Props) {
  const frame = useRef<HTMLDivElement>(null)
  const [opener] = useState(() => document.activeElement)
  const lastClicked = useRef<Element | null>(null)

  // The first half of a double click can open the dialog or change its view, and put another button under the second.
  function ignoreStrayClick(event: MouseEvent) {
    const button = (event.target as Element).closest('button')
    if (button && event.detail > 1 && button !== lastClicked.current) event.stopPropagation()
    else lastClicked.current = button
  }

  // Radix returns focus only to a trigger of its own. Ours live in other slots, and may have gone with the card.
  function returnFocus() {
    if (opener instanceof HTMLElement && opener.isConnected) opener.focus()
    else focusComposer()
  }

  function closeOnBackdrop(event: MouseEvent) {
    if (event.target !== event.currentTarget) return
    event.preventDefault()
    if (event.button === 0 && event.detail === 1) onClose()
  }

  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        {/* Radix's overlay locks page scrolling, which restyles the whole conversation. DSH's page never scrolls. */}
        <div className={css.backdrop} data-window-drag-exclude="" onMouseDown={closeOnBackdrop}>
          <Dialog.Content
            ref={frame}
            className={css.frame}
            data-narrow={narrow}
            data-wide={wide}
            aria-describedby={undefined}
            // Radix leaves this out, and DSH goes by it to keep its shortcuts from firing behind a dialog.
            aria-modal
            onOpenAutoFocus={event => {
              event.preventDefault()
              frame.current?.focus()
            }}
            onCloseAutoFocus={returnFocus}
            onEscapeKeyDown={event => (isAccidental(event) || isTaken(event)) && event.preventDefault()}
            // Radix would also close on the second half of a double click on the entry.
            onPointerDownOutside={event => event.preventDefault()}
            onKeyDownCapture={ignoreHeldActivation}
            onClickCapture={ignoreStrayClick}
          >
            <div className={css.header}>
              <Dialog.Title className={css.title}>{title}</Dialog.Title>
              <Button size="sm" aria-label={closeLabel} icon={<CloseIcon size={14} />} onClick={onClose} />
            </div>
            {children}
          </Dialog.Content>
        </div>
      </Dialog.Portal>
    </Dialog.Root>
  )
}

export function DialogBody({ children }: { children: ReactNode }) {
  return <div className={css.body}>{children}</div>
}

/** Stays in view while the body scrolls. The first child sits at the start, the rest at the end. */
export function DialogFooter({ children }: { children: ReactNode }) {
  return <div className={css.footer}>{children}</div>
}
