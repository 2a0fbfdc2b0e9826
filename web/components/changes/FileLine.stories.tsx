import type { Meta, StoryObj } from '@storybook/react-vite'
import { fn } from 'storybook/test'
import * as changed from '../../../test/web/change-fixtures.ts'
import { FileLine } from './FileLine.tsx'

const meta = {
  component: FileLine,
  args: { file: changed.edited, onOpen: fn() },
} satisfies Meta<typeof FileLine>

export default meta
type Story = StoryObj<typeof meta>

export const Edited: Story = {}
export const Renamed: Story = { args: { file: changed.renamed } }
export const DeletedImage: Story = { args: { file: changed.image } }
export const WithoutADiff: Story = { args: { file: { ...changed.edited, status: undefined } } }
export const AlsoByOthers: Story = { args: { file: { ...changed.edited, author: 'both' } } }
export const Unsure: Story = { args: { file: { ...changed.added, author: 'unsure' } } }
