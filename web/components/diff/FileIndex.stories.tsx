import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as changed from '../../../test/web/change-fixtures.ts'
import { FileIndex } from './FileIndex.tsx'

const meta = {
  component: FileIndex,
  args: {
    files: [{ ...changed.edited, test: 'altered' }, changed.added, changed.renamed, changed.image],
    commented: new Set([changed.added.path]),
    byOthers: 2,
    onJump: fn(),
    onJumpToOthers: fn(),
  },
} satisfies Meta<typeof FileIndex>

export default meta
type Story = StoryObj<typeof meta>

export const Files: Story = {}
