/** A page has no channel to the app but its links. A link to this view asks the app to show its own menu. */
export const APP_MENU_VIEW = '/app-menu';
