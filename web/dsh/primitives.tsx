/** DSH's own components, behind our props. Stories and component tests get an older release of them, from npm. */
import * as primitives from '@deepseek-ai/dsh-client-ui-primitives'
import { useMemo, type ComponentType, type ReactNode } from 'react'
import { useTranslation } from 'react-i18next'
import css from './primitives.module.css'

const exported: Record<string, unknown> = primitives

/** `writeClipboard` resolves to whether the text got there. It also works on plain HTTP. */
export const { Button, Input, StateDot, Toast, writeClipboard } = primitives

export const Spinner = () => <primitives.StateDot state="ongoing" className={css.spinner} />

interface DisclosureProps {
  title: string
  /** Follows the title. */
  detail?: ReactNode
  open: boolean
  /** Absent when there is nothing to open. */
  onToggle?: () => void
  className?: string
  children?: ReactNode
}

/** A row that opens with a click anywhere on it. Its children are drawn only while it is open. */
export function Disclosure({ detail, onToggle, className, ...props }: DisclosureProps) {
  return (
    <primitives.DisclosureRow
      {...props}
      icon={onToggle && <ChevronRightIcon />}
      expandable={onToggle !== undefined}
      onToggle={() => onToggle?.()}
      collapsedContent={detail}
      rowClassName={className}
      titleClassName={css.title}
      expandOnRowClick
      keepContentWhenOpen
    />
  )
}

const MarkdownText = exported.MarkdownText as ComponentType<{ text: string; labels: object }>

export function Markdown({ text }: { text: string }) {
  const { t } = useTranslation()
  const labels = useMemo(
    () => ({
      code: { copyLabel: t('common.copy'), copiedLabel: t('common.copied') },
      footnotes: t('common.footnotes'),
    }),
    [t],
  )
  return <MarkdownText text={text} labels={labels} />
}

type Icon = ComponentType<{ size?: number; className?: string }>

/** DSH ends an icon's name with its weight, and npm's release with its size. A missing icon is blank. */
function icon(name: string, size: number): Icon {
  const Glyph = (exported[`Icon${name}Regular`] ?? exported[`Icon${name}${size}`]) as Icon | undefined
  return ({ className, ...props }) => (
    <span aria-hidden className={className} style={{ display: 'inline-flex', flex: 'none' }}>
      {Glyph && <Glyph size={size} {...props} />}
    </span>
  )
}

export const CheckIcon = icon('CheckOutline', 16)
export const ChevronDownIcon = icon('ChevronDownOutline', 14)
export const ChevronLeftIcon = icon('ChevronLeftOutline', 14)
export const ChevronRightIcon = icon('ChevronRightOutline', 14)
export const ChevronUpIcon = icon('ChevronUpOutline', 14)
export const CloseIcon = icon('CloseOutline', 16)
export const CommentIcon = icon('NewChatOutline', 16)
export const CompactIcon = icon('ArchiveOutline', 20)
export const CopyIcon = icon('CopyOutline', 16)
export const DownloadIcon = icon('DownloadOutline', 16)
export const EditIcon = icon('EditOutline', 16)
export const LinkIcon = icon('RightUpOutline', 14)
export const PlanIcon = icon('ChecklistOutline', 14)
export const SearchIcon = icon('SearchOutline', 16)
export const WarningIcon = icon('WarningOutline', 16)
