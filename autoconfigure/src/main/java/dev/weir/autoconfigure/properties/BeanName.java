package dev.weir.autoconfigure.properties;

import java.util.List;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;

/** A bean's name that came from configuration, and remembers where, so that an error can say. */
public final class BeanName {

    private final String name;
    private final String subject;
    private final Property property;

    BeanName(String name, String subject, Property property) {
        this.name = name;
        this.subject = subject;
        this.property = property;
    }

    public String value() {
        return name;
    }

    /**
     * The bean.
     *
     * @throws InvalidConfigurationException if there is none of this name and type
     */
    public <T> T resolve(ListableBeanFactory beans, Class<T> type) {
        Object bean = beans.containsBean(name) ? beans.getBean(name) : null;
        if (type.isInstance(bean)) {
            return type.cast(bean);
        }
        List<String> others = List.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type, true, false));
        throw refuse("no " + type.getName() + " bean has that name; "
                + (others.isEmpty() ? "declare one" : "choose from " + String.join(", ", others)));
    }

    /** An error about this name, given the end of its sentence. */
    public InvalidConfigurationException refuse(String problem) {
        String sentence = subject + " is " + Spelling.quote(name) + ", but " + problem;
        return new InvalidConfigurationException(List.of(property.describe(sentence)));
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof BeanName that && name.equals(that.name);
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name;
    }
}
