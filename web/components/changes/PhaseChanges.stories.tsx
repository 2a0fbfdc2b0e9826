import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as changed from '../../../test/web/change-fixtures.ts'
import * as runs from '../../../test/web/run-fixtures.ts'
import { PhaseChanges } from './PhaseChanges.tsx'

const meta = {
  component: PhaseChanges,
  args: {
    run: runs.undoable,
    position: 0,
    changes: changed.changes(changed.renamed, changed.image, changed.added, changed.edited),
    onOpen: fn(),
  },
} satisfies Meta<typeof PhaseChanges>

export default meta
type Story = StoryObj<typeof meta>

export const Files: Story = {}
export const NoFiles: Story = { args: { changes: changed.changes() } }
export const NoneSeen: Story = { args: { changes: { ...changed.outsideGit, files: [] } } }
export const Undone: Story = { args: { run: runs.undone, position: 1, changes: null } }
export const OnlyByOthers: Story = { args: { changes: { ...changed.changes(), byOthers: changed.asides.byOthers } } }
export const OnlyIgnoredFiles: Story = { args: { changes: { ...changed.changes(), vanished: ['.env'] } } }
