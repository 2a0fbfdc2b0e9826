import type { Meta, StoryObj } from '@storybook/react-vite'
import * as runs from '../../../test/web/run-fixtures.ts'
import { PermissionAsked } from './PermissionAsked.tsx'

const meta = { component: PermissionAsked, args: runs.permission } satisfies Meta<typeof PermissionAsked>

export default meta
type Story = StoryObj<typeof meta>

export const FullAccess: Story = {}
