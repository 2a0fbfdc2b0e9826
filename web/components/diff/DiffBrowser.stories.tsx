import type { Meta, StoryObj } from '@storybook/react-vite'
import * as changed from '../../../test/web/change-fixtures.ts'
import { FileLines } from './FileLines.tsx'
import { DiffBrowser } from './DiffBrowser.tsx'

const meta = {
  component: DiffBrowser,
  args: {
    files: [changed.added, changed.edited],
    children: ({ path }) => <FileLines path={path} hunks={changed.diff.hunks} />,
  },
} satisfies Meta<typeof DiffBrowser>

export default meta
type Story = StoryObj<typeof meta>

export const Files: Story = {}
