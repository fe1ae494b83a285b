// Draws Flex bubbles side by side, and returns how many of their parts overflow.
(messages) => {
  const SIZES = { xs: 13, sm: 14, md: 16, xxl: 29 };
  const draw = (node, parent) => {
    const element = document.createElement("div");
    const grow = node.flex ?? (parent?.layout === "horizontal" ? 1 : 0);
    Object.assign(element.style, {
      display: node.type === "box" ? "flex" : "block",
      flexDirection: node.layout === "horizontal" ? "row" : "column",
      flex: grow ? `${grow} 0 0` : "none",
      gap: { sm: "4px", md: "8px" }[node.spacing] ?? "",
      minWidth: 0,
      width: node.width ?? "",
      height: node.height ?? "",
      background: node.backgroundColor ?? "",
      borderRadius: node.cornerRadius ?? "",
      justifyContent: node.justifyContent ?? "",
      alignSelf: node.gravity ?? "",
      color: node.color ?? "#111",
      fontSize: `${SIZES[node.size ?? "md"]}px`,
      fontWeight: node.weight ?? "",
      textAlign: node.align ?? "",
    });
    element.append(node.text ?? node.action?.label.repeat(node.type === "button") ?? "");
    element.append(...(node.contents ?? []).map((child) => draw(child, node)));
    return element;
  };
  document.body.style = "display:flex;gap:20px;align-items:start;margin:20px;background:#8cabd9;font-family:sans-serif";
  for (const { contents } of messages) {
    const bubble = draw(contents.body);
    Object.assign(bubble.style, { width: "260px", padding: "20px", borderRadius: "17px", background: "#fff" });
    document.body.append(bubble);
  }
  return [...document.querySelectorAll("div")].filter((part) => part.scrollWidth > part.clientWidth).length;
}
